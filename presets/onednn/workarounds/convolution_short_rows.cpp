// The bf16 gradient of weights transposes the source's rows into a buffer. If they are shorter than
// the stride, it leaves a part of the buffer unset and sums that too. It also miscounts the rows of
// a volume that is lower or less deep than the weights. The next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::convolution_short_rows {

bool strikes(const Operation &op) {
    if (!op.has(DNNL_ARG_DIFF_WEIGHTS)) return false;
    const Dims &image = (op.kind == dnnl_convolution ? op.src() : op.dst()).dims;
    const Dims &weights = op[DNNL_ARG_DIFF_WEIGHTS].dims;
    const bool is_flat =
        image.size() == 5 && (image[2] < weights.end()[-3] || image[3] < weights.end()[-2]);
    return is_flat || image.back() < op.strides.back();
}

const Workaround entry("sums bytes that it has not set",
                       {{dnnl_convolution, dnnl_deconvolution}, "jit_bf16:"}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::convolution_short_rows
