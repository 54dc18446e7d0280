#include "trailers.hpp"

#include <cstring>

#include "route.hpp"

namespace dnnl::routes {
namespace {

bool has_same_places(const Layout &one, const Layout &other) {
    return one.block_sizes == other.block_sizes && one.block_dims == other.block_dims
           && one.strides == other.strides;
}

}  // namespace

// A tag is the only way to describe blocks.
Tensor without_trailer(const Tensor &weights) {
    const Layout &layout = weights.layout;
    if (layout.is_plain()) return weights.reshaped(layout.dims, layout.strides);
    for (int tag = dnnl_a; tag < dnnl_format_tag_last; ++tag) {
        const memory::desc md(layout.dims, memory::data_type(layout.type), memory::format_tag(tag),
                              /*allow_empty=*/true);
        if (md && has_same_places(Layout(md.get()), layout)) return weights.viewed(md);
    }
    throw NoImplementation();
}

// No query tells, so a reorder has to show it.
bool is_halved(const Tensor &weights, const engine &owner) {
    if (!weights.layout.has_trailer) return false;
    memory twos(guards::row_major(weights.layout), owner), stored(weights.md, owner);
    std::memset(twos.get_data_handle(), 2, twos.get_desc().get_size());
    stream queue(owner);
    reorder(twos, stored).execute(queue, twos, stored);
    queue.wait();
    return *static_cast<const std::int8_t *>(stored.get_data_handle()) == 1;
}

}  // namespace dnnl::routes
