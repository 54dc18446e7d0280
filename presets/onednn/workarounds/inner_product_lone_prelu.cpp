// The bf16 inner product that is built on a gemm leaves out a PReLU post-op, unless a bias, another
// post-op or its result's type makes it take a second pass. The post-ops are applied apart.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::inner_product_lone_prelu {

bool strikes(const Operation &op) {
    return op.src().type == dnnl_bf16 && op.has_post_op(dnnl_prelu) && op.dst().type == dnnl_f32
           && !op.has(DNNL_ARG_BIAS) && !op.has_post_op(dnnl_eltwise)
           && !op.has_post_op(dnnl_binary);
}

const Workaround entry("leaves out a PReLU", {{dnnl_inner_product}, "gemm"}, strikes,
                       unfuse_post_ops);

}  // namespace dnnl::workarounds::inner_product_lone_prelu
