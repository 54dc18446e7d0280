// With few channels, the brgemm convolution rearranges narrow weights as it runs. If the source has
// a depth of 1, it takes the weights to have that too. The next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::convolution_flat_source {

bool strikes(const Operation &op) {
    if (op.strides.size() != 3 || !op.has(DNNL_ARG_WEIGHTS)) return false;
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    const bool goes_back = op.has(DNNL_ARG_DIFF_SRC);
    const dnnl_dim_t depth = (goes_back ? op.dst() : op.src()).dims[2];
    const dnnl_dim_t channels = weights.dims.end()[goes_back ? -5 : -4];
    return depth == 1 && weights.dims.end()[-3] > 1 && channels * bits_of(weights.type) % 32 != 0;
}

const Workaround entry("misreads weights that are deeper than the source",
                       {{dnnl_convolution, dnnl_deconvolution}, "brg_conv_fwd"}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::convolution_flat_source
