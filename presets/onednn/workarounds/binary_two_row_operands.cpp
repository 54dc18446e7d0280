// A binary op copies the post-ops' operands of one row into a buffer. It misplaces the next such
// copy after one that follows an eltwise or a sum. The post-ops are applied apart.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::binary_two_row_operands {

bool strikes(const Operation &op) {
    if (op.dst().dims.size() < 3) return false;
    bool follows_other_kind = false;
    int rows = 0;
    for (const PostOp &each : op.post_ops) {
        if (each.kind != dnnl_binary) follows_other_kind = true;
        else if (follows_other_kind) {
            const Layout &operand = each.operands.at(DNNL_ARG_SRC_1).layout;
            rows += is_one_row(operand) && operand.dims != op.dst().dims;
        }
    }
    return rows > 1;
}

const Workaround entry("mixes up two post-ops' operands", {{dnnl_binary}, "jit"}, strikes,
                       unfuse_post_ops);

}  // namespace dnnl::workarounds::binary_two_row_operands
