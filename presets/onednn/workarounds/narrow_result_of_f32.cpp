// The brgemm kernels for f32 data convert a 16-bit result with an instruction that the CPU may
// lack. They compute f32, which a reorder converts.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::narrow_result_of_f32 {

bool strikes(const Operation &op) {
    const bool has_instruction =
        op.uses("16") || op.uses("amx") || op.uses("avx10") || op.uses("vnni_2");
    return !op.is_backward() && op.src().type == dnnl_f32 && bits_of(op.dst().type) == 16
           && !has_instruction;
}

const Workaround entry("crashes on this type of result",
                       {{dnnl_convolution, dnnl_deconvolution, dnnl_inner_product, dnnl_matmul},
                        "brg"},
                       strikes, unfuse_post_ops);

}  // namespace dnnl::workarounds::narrow_result_of_f32
