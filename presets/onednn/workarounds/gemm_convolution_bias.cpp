// An int8 convolution that is built on a gemm finds a thread's part of a 16-bit bias in the wrong
// place. It gets the bias as f32.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::gemm_convolution_bias {

Changes changes(const Operation &op) {
    if (!op.has(DNNL_ARG_BIAS) || bits_of(op[DNNL_ARG_BIAS].type) != 16) return {};
    return {{DNNL_ARG_BIAS, in_type(op[DNNL_ARG_BIAS], dnnl_f32)}};
}

const Workaround entry("misreads a 16-bit bias", {{dnnl_convolution}, "gemm_s8"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::gemm_convolution_bias
