// The bf16 gradient of grouped weights with under 4 input channels ignores the vertical dilation,
// if a row is too long to unroll. The next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::convolution_dilated_gradient {

bool strikes(const Operation &op) {
    if (!op.has(DNNL_ARG_DIFF_WEIGHTS) || op.dilations.size() < 2) return false;
    const Dims &weights = op[DNNL_ARG_DIFF_WEIGHTS].dims;
    const bool has_groups = weights.size() > op.src().dims.size() && weights[0] > 1;
    const auto is_set = [](dnnl_dim_t gap) { return gap != 0; };
    return has_groups && weights[2] < 4 && op.dst().dims.back() > 16
           && std::any_of(op.dilations.begin(), op.dilations.end() - 1, is_set);
}

const Workaround entry("ignores a dilation", {{dnnl_convolution}, "jit_bf16:"}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::convolution_dilated_gradient
