// The brgemm convolution of f32 data widens 16-bit weights only if its result is f32 too. It
// computes f32, which a reorder converts.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::convolution_16_bit_weights {

bool strikes(const Operation &op) {
    return !op.is_backward() && op.src().type == dnnl_f32 && op.dst().type != dnnl_f32
           && bits_of(op[DNNL_ARG_WEIGHTS].type) == 16;
}

const Workaround entry("misreads its weights for this type of result",
                       {{dnnl_convolution, dnnl_deconvolution}, "brg"}, strikes, unfuse_post_ops);

}  // namespace dnnl::workarounds::convolution_16_bit_weights
