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

memory::desc without_gaps(const Layout &layout) {
    if (!layout.is_plain()) return with_same_blocks(layout);
    // The dimensions of size 1 keep their row-major places.
    const Dims order = layout.stepping_order();
    auto next = order.begin();
    Dims strides(layout.dims.size());
    dnnl_dim_t stride = 1;
    for (std::size_t place = strides.size(); place-- > 0;) {
        const std::size_t dim = layout.dims[place] > 1 ? *next++ : place;
        strides[dim] = stride;
        stride *= layout.dims[dim];
    }
    return {layout.dims, memory::data_type(layout.type), strides};
}

memory::desc chosen_like(const memory::desc &md, const memory::desc &model) {
    const Layout open(md.get(/*allow_empty=*/true));
    Layout layout(model.get());
    if (open.format != Layout::Format::any || !layout.is_known_strided()
        || layout.dims != open.dims)
        return md;
    layout.type = open.type;
    return without_gaps(layout);
}

}  // namespace dnnl::guards
