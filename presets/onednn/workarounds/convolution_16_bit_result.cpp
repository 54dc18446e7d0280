// A convolution of f32 data converts a 16-bit result with an instruction that the CPU may lack. It
// computes f32, which a reorder converts.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::convolution_16_bit_result {

bool strikes(const Operation &op) {
    return !op.is_backward() && op.src().type == dnnl_f32 && bits_of(op.dst().type) == 16
           && !op.uses("16");
}

const Workaround entry("crashes on this type of result",
                       {{dnnl_convolution, dnnl_deconvolution}, "brg"}, strikes, unfuse_post_ops);

}  // namespace dnnl::workarounds::convolution_16_bit_result
