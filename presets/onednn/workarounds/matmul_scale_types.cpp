// The matmul that widens its weights misreads scales of an 8-bit type. It gets them as f32.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::matmul_scale_types {

bool strikes(const Operation &op) {
    const guards::Values *scales = op.scales_of(DNNL_ARG_WEIGHTS);
    return scales && bits_of(scales->type) == 8;
}

void reroute(Route &route, Operation op) {
    if (op.is_runtime()) return route.add_at_each_run(op);
    Table &table = op.tables.at(DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS);
    table.data = flat_f32_values(route, op, table);
    table.values.type = dnnl_f32;
    table.values.is_host_scalar = false;
    route.add(op);
}

const Workaround entry("misreads the type of the scales", {{dnnl_matmul}, "brg_"}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::matmul_scale_types
