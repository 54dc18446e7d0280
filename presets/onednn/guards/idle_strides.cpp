#include "idle_strides.hpp"

#include <algorithm>

#include "dense.hpp"

namespace dnnl::guards {
namespace {

// Strides alone must describe it, as there is no other way to make it anew.
bool has_idle_stride(const Layout &layout) {
    return layout.is_known_strided() && layout.is_plain() && layout.offset == 0
           && !layout.has_trailer && !layout.is_packed()
           && std::count(layout.dims.begin(), layout.dims.end(), 1) != 0;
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

memory::desc as_matmul_argument(const memory::desc &md) { return stacked(md, 2); }

// The strides of weights tell ldigo from ldgoi.
memory::desc as_rnn_argument(std::string_view name, const memory::desc &md) {
    return name.find("weights") == name.npos ? stacked(md, 0) : md;
}

}  // namespace dnnl::guards
