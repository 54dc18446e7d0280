// The bf16 gradient of weights transposes the source's rows into a buffer. If they are shorter than
// the stride, it leaves a part of the buffer unset and sums that too. The next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::convolution_short_rows {

bool strikes(const Operation &op) {
    if (!op.has(DNNL_ARG_DIFF_WEIGHTS) || op[DNNL_ARG_DIFF_WEIGHTS].dims.back() == 1) return false;
    const Layout &image = op.kind == dnnl_convolution ? op.src() : op.dst();
    return image.dims.back() < op.strides.back();
}

const Workaround entry("sums bytes that it has not set",
                       {{dnnl_convolution, dnnl_deconvolution}, "jit_bf16:"}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::convolution_short_rows
