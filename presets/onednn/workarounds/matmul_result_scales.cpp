// A matmul accepts a scale for each row or column of its result, and then uses the first for all.
// They become a post-op that divides.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::matmul_result_scales {

bool strikes(const Operation &op) {
    const guards::Values *scales = op.scales_of(DNNL_ARG_DST);
    return scales && scales->mask != 0 && !scales->is_output;
}

void reroute(Route &route, Operation op) {
    if (op.is_runtime()) return route.add_at_each_run(op);
    for (const PostOp &each : take_quantization(route, op)) op.post_ops.push_back(each);
    add_or_unfuse(route, op);
}

const Workaround entry("uses only the first of the result's scales", {{dnnl_matmul}}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::matmul_result_scales
