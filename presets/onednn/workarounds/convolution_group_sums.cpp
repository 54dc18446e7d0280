// With few channels in each group, the int8 brgemm convolution takes weights in blocks of 16 output
// channels and rearranges them as it runs. It then looks for each group's sums in their trailer by
// its own wider blocks. The next kernel runs.
// Releases: >=3.13
#include "common.hpp"

namespace dnnl::workarounds::convolution_group_sums {

bool strikes(const Operation &op) {
    if (op.is_backward()) return false;
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    const bool has_groups = weights.dims.size() > op.src().dims.size() && weights.dims[0] > 1;
    return has_groups && weights.has_trailer && weights.block == 16 && weights.dims[1] > 32;
}

const Workaround entry("misplaces the sums of its groups",
                       {{dnnl_convolution, dnnl_deconvolution}, "brg_conv_fwd"}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::convolution_group_sums
