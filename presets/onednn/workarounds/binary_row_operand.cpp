// A binary op repeats a post-op's operand of one row rightly only among row-major tensors of a wide
// type. The op becomes the first of its own post-ops, which are applied to a matrix of rows.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::binary_row_operand {

bool strikes(const Operation &op) {
    const bool is_usual = is_row_major(op.dst()) && is_row_major(op[DNNL_ARG_SRC_1]);
    if (op.dst().dims.size() < 3 || (is_usual && bits_of(op.dst().type) > 8)) return false;
    return op.any_operand(is_one_row);
}

const Workaround entry("misplaces a post-op's operand", {{dnnl_binary}, "jit"}, strikes,
                       unfuse_post_ops);

}  // namespace dnnl::workarounds::binary_row_operand
