// A matmul swaps rows and columns to multiply transposed matrices by vectors, but not in a post-
// op's operand that is broadcast over part of the results. The post-ops are applied apart.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::matmul_swapped_operand {

bool strikes(const Operation &op) {
    const bool swaps =
        op.dst().dims.back() == 1 && op.src().is_plain() && op.src().strides.back() != 1;
    return swaps && op.any_operand([&](const Layout &operand) {
        return is_partly_broadcast(operand, op.dst());
    });
}

const Workaround entry("misplaces a post-op's operand", {{dnnl_matmul}, "brg_"}, strikes,
                       unfuse_post_ops);

}  // namespace dnnl::workarounds::matmul_swapped_operand
