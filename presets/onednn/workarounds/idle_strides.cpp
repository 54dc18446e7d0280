// The stride of a dimension of size 1 means nothing, and oneDNN's comparisons and caches pass over
// it. Yet kernels step by it, or tell channels-first from channels-last by it, and the cache then
// hands a kernel that was misled to sound callers too. So oneDNN sees only the usual strides.
// Releases: >=3.2
#include "idle_strides.hpp"

#include <algorithm>

#include "common.hpp"

namespace dnnl::workarounds {
namespace {

// Strides alone must describe it, as there is no other way to make it anew.
bool has_idle_stride(const Layout &layout) {
    return layout.is_known_strided() && layout.is_plain() && layout.offset == 0
           && !layout.has_trailer && !layout.is_packed()
           && std::count(layout.dims.begin(), layout.dims.end(), 1) != 0;
}

// Most descriptors have no dimension of size 1, or are row-major. This tells without allocating.
bool has_only_usual_strides(const memory::desc &md) {
    const auto handle = md.get(/*allow_empty=*/true);
    int rank = 0;
    const dnnl_dims_t *dims, *strides;
    if (dnnl_memory_desc_query(handle, dnnl_query_ndims_s32, &rank) != dnnl_success || rank == 0
        || dnnl_memory_desc_query(handle, dnnl_query_dims, &dims) != dnnl_success
        || dnnl_memory_desc_query(handle, dnnl_query_strides, &strides) != dnnl_success)
        return true;
    if (std::count(*dims, *dims + rank, 1) == 0) return true;
    std::uint64_t inner = 1;
    for (int dim = rank; dim-- > 0; inner *= (*dims)[dim])
        if (std::uint64_t((*strides)[dim]) != inner) return false;
    return true;
}

// Has each dimension of size 1 step over all that follow it, except for the last `kept`.
memory::desc stacked(const memory::desc &md, std::size_t kept) {
    const Layout layout(md.get(/*allow_empty=*/true));
    if (!has_idle_stride(layout)) return md;
    Dims strides = layout.strides;
    dnnl_dim_t span = 1;
    for (std::size_t dim = strides.size(); dim-- > 0;) {
        if (layout.dims[dim] > 1) span = std::max(span, strides[dim] * layout.dims[dim]);
        else if (dim + kept < strides.size()) strides[dim] = span;
    }
    return {layout.dims, md.get_data_type(), strides};
}

}  // namespace

memory::desc with_usual_strides(const memory::desc &md) {
    const Layout layout(md.get(/*allow_empty=*/true));
    if (!has_idle_stride(layout)) return md;
    const memory::desc first = row_major(layout);
    const memory::desc last = layout.dims.size() > 2 ? channels_last(layout) : first;
    if (layout.strides == last.get_strides()) return md;
    return md == first ? first : md == last ? last : md;
}

memory::desc with_strides_for(dnnl_primitive_kind_t kind, Role role, const memory::desc &md,
                              const memory::desc &result) {
    const bool follows_result = kind == dnnl_binary || kind == dnnl_resampling;
    if (!follows_result && has_only_usual_strides(md)) return md;
    if (kind == dnnl_matmul) {
        // The strides of an input that is a vector tell whether it is transposed. A batch of single
        // rows, though, becomes one matrix, which is then walked by the stride of those rows.
        const Layout layout(md.get(/*allow_empty=*/true));
        if (!has_idle_stride(layout)) return md;
        const bool has_single_rows = layout.dims.size() > 2 && layout.dims.end()[-2] == 1;
        const bool is_by_row = role == Role::result || (role == Role::source && has_single_rows);
        return stacked(md, is_by_row && is_row_major(layout) ? 0 : 2);
    }
    // The strides of weights tell ldigo from ldgoi.
    if (kind == dnnl_rnn) return role == Role::weights ? md : stacked(md, 0);
    const memory::desc usual = with_usual_strides(md);
    if (!follows_result) return usual;

    const Layout layout(md.get(/*allow_empty=*/true)), image(result.get(/*allow_empty=*/true));
    if (!has_idle_stride(layout) || layout.dims.size() < 3) return usual;
    const auto if_equal = [&](const memory::desc &other) { return other == md ? other : usual; };
    // A binary op walks one pixel along its channels, and a post-op's operand only if it sees why.
    if (kind == dnnl_binary && is_one_pixel(image)) return if_equal(channels_last(layout));
    // With one channel last, it would walk an operand of one row along the channels too.
    if (kind == dnnl_binary) return image.dims[1] == 1 ? if_equal(row_major(layout)) : usual;
    // A resampling takes the source's last stride for the distance between the pixels of both.
    if (role != Role::source || !image.is_known_strided()) return usual;
    return if_equal(is_row_major(image) ? row_major(layout) : channels_last(layout));
}

}  // namespace dnnl::workarounds
