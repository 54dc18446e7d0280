// A matmul of int8 data by 4-bit weights stores its s32 sums as they are, unless something else
// makes it convert them. It gets a post-op that changes no value.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::matmul_unconverted_result {

bool strikes(const Operation &op) {
    return is_integer(op.src().type) && op[DNNL_ARG_WEIGHTS].is_packed()
           && op.dst().type != dnnl_s32 && op.post_ops.empty() && op.tables.empty()
           && !op.has(DNNL_ARG_BIAS);
}

void reroute(Route &route, Operation op) {
    op.post_ops.push_back(PostOp::eltwise(dnnl_eltwise_linear, 1));
    route.add(op);
}

const Workaround entry("does not convert its result", {{dnnl_matmul}, "brg_"}, strikes, reroute);

}  // namespace dnnl::workarounds::matmul_unconverted_result
