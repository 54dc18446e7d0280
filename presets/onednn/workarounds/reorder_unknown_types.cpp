// The reorder between equal layouts accepts 4-bit types and e8m0, which it cannot convert. The
// former are copied nibble by nibble, and the latter goes by way of f32 in another layout.
// Releases: >=3.11
#include <oneapi/dnnl/dnnl_debug.h>

#include "../routes/nibbles.hpp"
#include "common.hpp"

namespace dnnl::workarounds::reorder_unknown_types {

bool is_unknown(const Layout &layout) {
    return layout.is_packed() || dnnl_dt2str(layout.type) == std::string_view("e8m0");
}

bool strikes(const Operation &op) {
    return op.src().type != op.dst().type && (is_unknown(op.src()) || is_unknown(op.dst()));
}

void reroute(Route &route, Operation op) {
    const Tensor &src = op.tensors.at(DNNL_ARG_SRC), &dst = op.tensors.at(DNNL_ARG_DST);
    if (src.layout.is_packed() || dst.layout.is_packed()) return copy_nibbles(route, src, dst);
    Dims strides = row_major(src.layout).get_strides();
    for (dnnl_dim_t &stride : strides) stride *= 2;
    copy(route, converted(route, src, {src.layout.dims, memory::data_type::f32, strides}), dst);
}

const Workaround entry("cannot convert between these types", {{dnnl_reorder}, "direct_copy"},
                       strikes, reroute);

}  // namespace dnnl::workarounds::reorder_unknown_types
