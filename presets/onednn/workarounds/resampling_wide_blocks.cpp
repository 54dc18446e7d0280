// With vectors of 8, a resampling to blocks of 16 bytes gives both halves of a block the operand
// of the first. The post-ops are applied apart.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::resampling_wide_blocks {

bool strikes(const Operation &op) {
    return op.dst().block == 16 && bits_of(op.dst().type) == 8 && !op.uses("avx512")
           && op.any_operand([](const Layout &operand) { return operand.elements() > 1; });
}

const Workaround entry("misplaces a post-op's operand", {{dnnl_resampling}, "jit"}, strikes,
                       unfuse_post_ops);

}  // namespace dnnl::workarounds::resampling_wide_blocks
