#include "dense.hpp"

#include <algorithm>

namespace dnnl::guards {
namespace {

// A tag is the only way to describe blocks.
memory::desc with_same_blocks(const Layout &layout) {
    for (int tag = dnnl_a; tag < dnnl_format_tag_last; ++tag) {
        const memory::desc md(layout.dims, memory::data_type(layout.type), memory::format_tag(tag),
                              /*allow_empty=*/true);
        if (md && md.get_inner_blks() == layout.block_sizes
            && md.get_inner_idxs() == layout.block_dims)
            return md;
    }
    return row_major(layout);
}

}  // namespace

memory::desc row_major(const Layout &layout) {
    return {layout.dims, memory::data_type(layout.type), memory::dims()};
}

memory::desc channels_last(const Layout &layout) {
    Dims strides(layout.dims.size(), 1);
    dnnl_dim_t stride = layout.dims[1];
    for (std::size_t dim = strides.size() - 1; dim >= 2; --dim) {
        strides[dim] = stride;
        stride *= layout.dims[dim];
    }
    strides[0] = stride;
    return {layout.dims, memory::data_type(layout.type), strides};
}

bool is_row_major(const Layout &layout) {
    const Dims order = layout.stepping_order();
    return layout.is_plain() && !layout.is_irregular()
           && std::is_sorted(order.rbegin(), order.rend());
}

memory::desc in_order(const Dims &dims, dnnl_data_type_t type, const Dims &order) {
    // The dimensions of size 1 keep their row-major places.
    auto next = order.begin();
    Dims strides(dims.size());
    dnnl_dim_t stride = 1;
    for (std::size_t place = strides.size(); place-- > 0;) {
        while (dims[place] > 1 && dims[*next] == 1) ++next;
        const std::size_t dim = dims[place] > 1 ? *next++ : place;
        strides[dim] = stride;
        stride *= dims[dim];
    }
    return {dims, memory::data_type(type), strides};
}

memory::desc without_gaps(const Layout &layout) {
    if (!layout.is_plain()) return with_same_blocks(layout);
    return in_order(layout.dims, layout.type, layout.stepping_order());
}

}  // namespace dnnl::guards
