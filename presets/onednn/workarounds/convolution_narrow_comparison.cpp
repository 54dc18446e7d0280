// The AVX-512 int8 and bf16 convolutions cannot generate a comparing post-op for groups of 4 or 8
// channels, and after such a failure no kernel of the thread can be made. The next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::convolution_narrow_comparison {

bool strikes(const Operation &op) {
    if (op.is_backward() || !op.uses("avx512")) return false;
    const bool is_bf16_convolution = op.kind == dnnl_convolution && op.src().type == dnnl_bf16;
    if (!is_integer(op.src().type) && !is_bf16_convolution) return false;
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    const bool is_narrow = weights.block_dims.size() > 1 && weights.block < 256;
    return is_narrow && has_comparison(op);
}

const Workaround entry("cannot generate a comparison",
                       {{dnnl_convolution, dnnl_deconvolution}, "jit_", /*can_be_generated=*/false},
                       strikes, Workaround::next_kernel);

}  // namespace dnnl::workarounds::convolution_narrow_comparison
