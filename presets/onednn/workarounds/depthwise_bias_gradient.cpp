// A depthwise convolution of blocked data writes a bf16 gradient of the bias for its padded
// channels too, and with SSE4.1 writes it as f32. That gradient is computed in f32.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::depthwise_bias_gradient {

Changes changes(const Operation &op) {
    if (!op.has(DNNL_ARG_DIFF_BIAS) || op[DNNL_ARG_DIFF_BIAS].type == dnnl_f32
        || !(op.dst().is_padded() || op.uses("sse41")))
        return {};
    return {{DNNL_ARG_DIFF_BIAS, in_type(op[DNNL_ARG_DIFF_BIAS], dnnl_f32)}};
}

const Workaround entry("overruns the gradient of the bias", {{dnnl_convolution}, "jit_dw"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::depthwise_bias_gradient
