// A pooling turns channels-first data into blocks, but not a post-op's operand of the result's
// size. The post-ops are applied apart.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::pooling_full_operand {

bool strikes(const Operation &op) {
    return is_row_major(op.src())
           && op.any_operand([&](const Layout &operand) { return operand.dims == op.dst().dims; });
}

const Workaround entry("overruns a post-op's operand", {{dnnl_pooling}, "jit:"}, strikes,
                       unfuse_post_ops);

}  // namespace dnnl::workarounds::pooling_full_operand
