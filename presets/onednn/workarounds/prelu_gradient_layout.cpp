// A backward PReLU writes the gradient of the weights with the offsets of the weights. It gets both
// in one layout.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::prelu_gradient_layout {

Changes changes(const Operation &op) {
    if (!op.is_backward()) return {};
    const Layout &weights = op[DNNL_ARG_WEIGHTS], &gradient = op[DNNL_ARG_DIFF_WEIGHTS];
    if (!gradient.is_known_strided() || is_walked_alike(weights, gradient)) return {};
    return {{DNNL_ARG_DIFF_WEIGHTS, in_type(weights, gradient.type)}};
}

const Workaround entry("needs the weights and their gradient in one layout", {{dnnl_prelu}},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::prelu_gradient_layout
