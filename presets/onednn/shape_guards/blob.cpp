// A descriptor's blob is the library's own struct, which oneDNN copies without a look.
#include <oneapi/dnnl/dnnl_debug.h>

#include "../native/release.hpp"
#include "checks.hpp"
#include "expect.hpp"

#if ONEDNN_AT_LEAST(3, 5)
namespace dnnl::shape_guards {
namespace {

void require(bool holds, const char *field) {
    if (!holds)
        refuse("blob", "the result of get_blob() in this release", text("one with bad ", field));
}

bool is_size(Dim value) { return value == DNNL_RUNTIME_DIM_VAL || value >= 0; }

bool are_sizes(const Dims &values) { return std::all_of(values.begin(), values.end(), is_size); }

// The library's own test of dimensions and type.
bool can_describe(const Dims &dims, memory::data_type type) {
    return bool(memory::desc(dims, type, Dims{}, /*allow_empty=*/true));
}

bool is_host_scalar([[maybe_unused]] memory::format_kind kind) {
#if ONEDNN_AT_LEAST(3, 10)
    return kind == memory::format_kind::host_scalar;
#else
    return false;
#endif
}

void check_blocking(const memory::desc &desc, const Dims &dims) {
    require(desc.get_inner_nblks() >= 0 && desc.get_inner_nblks() <= DNNL_MAX_NDIMS, "blocks");
    const Dims sizes = desc.get_inner_blks(), axes = desc.get_inner_idxs();
    const Dims padded = desc.get_padded_dims(), strides = desc.get_strides();
    Dims blocks(dims.size(), 1);
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        require(sizes[index] > 0 && axes[index] >= 0 && axes[index] < Dim(dims.size()), "blocks");
        blocks[axes[index]] = times(blocks[axes[index]], sizes[index]);
    }
    require(elements(blocks) <= INT32_MAX, "blocks");
    Dims outer = padded;
    for (std::size_t dim = 0; dim < dims.size(); ++dim) {
        const bool is_runtime = dims[dim] == DNNL_RUNTIME_DIM_VAL;
        // Only a submemory may end inside a block, and then it is not padded.
        const bool is_whole = padded[dim] % blocks[dim] == 0 || padded[dim] == dims[dim];
        require(is_runtime ? padded[dim] == dims[dim] : padded[dim] >= dims[dim] && is_whole,
                "padded dimensions");
        require(blocks[dim] > 1 || padded[dim] == dims[dim], "padded dimensions");
        outer[dim] /= blocks[dim];
    }
    require(desc.get_padded_offsets() == Dims(dims.size(), 0), "padded offsets");
    require(are_sizes(strides), "strides");
    const Dim offset = desc.get_submemory_offset();
    require(offset >= 0, "offset");
    const Dim span = plus(offset, std::max(span_of(padded), span_of(outer, strides)));
    require(times(span, memory::data_type_size(desc.get_data_type())) < most_bytes, "size");

    const guards::Layout layout(desc.get());
    if (layout.is_runtime || layout.is_empty()) return;
    require(!layout.overlaps_itself(), "strides");
    require(desc.get_size() < most_bytes, "size");
}

void check_sparse_fields([[maybe_unused]] const memory::desc &desc) {
#if ONEDNN_AT_LEAST(3, 9)
    const auto encoding = desc.get_sparse_encoding();
    require(desc.get_num_handles() > 1 && desc.get_padded_offsets() == Dims(desc.get_ndims(), 0),
            "encoding");
    require(desc.get_nnz() >= 0 && desc.get_nnz() < most_bytes / Dim(sizeof(double)), "nnz");
    if (encoding == memory::sparse_encoding::packed) return;
    require(desc.get_ndims() <= 2, "dimensions");
    for (int index = 1; index < desc.get_num_handles(); ++index)
        require(can_describe({1}, desc.get_data_type(index)), "index type");
#endif
}

}  // namespace

void check_blob(const std::vector<std::uint8_t> &blob) {
    static const std::vector<std::uint8_t> zero = memory::desc().get_blob();
    if (blob.size() != zero.size()) refuse("blob", text(zero.size(), " bytes"), blob.size());

    // Each field is tested before the first query that relies on it.
    const memory::desc desc(blob);
    const auto kind = desc.get_format_kind();
    require(desc.get_ndims() >= 0 && desc.get_ndims() <= DNNL_MAX_NDIMS, "dimensions");
    if (desc.is_zero()) {
        require(kind == memory::format_kind::undef, "format");
        return require(desc.get_data_type() == memory::data_type::undef, "data type");
    }
    const Dims dims = desc.get_dims();
    require(are_sizes(dims) && span_of(dims) < most_bytes, "dimensions");
    require(can_describe({1}, desc.get_data_type()), "data type");

    const std::string_view name = dnnl_fmt_kind2str(static_cast<dnnl_format_kind_t>(kind));
    if (kind == memory::format_kind::blocked) return check_blocking(desc, dims);
    if (name == "sparse") return check_sparse_fields(desc);
    if (is_host_scalar(kind)) return require(dims == Dims{1}, "dimensions");
    require(span_of(desc.get_padded_dims()) < most_bytes, "padded dimensions");
    if (kind == memory::format_kind::any)
        return require(
            bool(memory::desc(dims, desc.get_data_type(), memory::format_tag::any, true)),
            "dimensions");
    require(kind == memory::format_kind::opaque, "format");
    require(desc.get_size() > 0 && desc.get_size() < most_bytes, "size");
}

}  // namespace dnnl::shape_guards
#endif
