// For the gradient of its weights, a strided 1x1 convolution gathers its source in a buffer. With
// the channels last, it steps through that as if they filled a vector, and overruns it if they do
// not. The next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::pointwise_few_channels {

bool strikes(const Operation &op) {
    if (!op.has(DNNL_ARG_DIFF_WEIGHTS) || op.strides == Dims(op.strides.size(), 1)) return false;
    const Layout &image = op.kind == dnnl_convolution ? op.src() : op.dst();
    return image.is_plain() && image.dims[1] < (op.uses("avx512") ? 16 : 8);
}

const Workaround entry("overruns its buffer", {{dnnl_convolution, dnnl_deconvolution}, "1x1"},
                       strikes, Workaround::next_kernel);

}  // namespace dnnl::workarounds::pointwise_few_channels
