// These walk an image of one pixel along the channels, and a post-op's operand as if along the
// pixels. The post-ops are applied apart.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::operand_of_one_pixel {

bool strikes(const Operation &op) {
    if (op.kind == dnnl_binary && op.dst().is_plain()) return false;  // see idle_strides.cpp
    return is_one_pixel(op.dst()) && op.any_operand([&](const Layout &operand) {
        return op.kind == dnnl_resampling || is_partly_broadcast(operand, op.dst());
    });
}

const Workaround entry("misplaces a post-op's operand",
                       {{dnnl_binary, dnnl_resampling, dnnl_softmax}, "jit"}, strikes,
                       unfuse_post_ops);
const Workaround in_convolution("misplaces a post-op's operand",
                                {{dnnl_convolution}, "jit_uni_int8:"}, strikes, unfuse_post_ops);

}  // namespace dnnl::workarounds::operand_of_one_pixel
