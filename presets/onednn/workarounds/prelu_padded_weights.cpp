// A PReLU gets padded weights wrong, unless it broadcasts them. It runs on copies with the
// channels last.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::prelu_padded_weights {

Changes changes(const Operation &op) {
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    if (!weights.is_padded() || weights.dims != op.src().dims) return {};
    return changes_of(op, [](int, const Layout &layout) { return unblocked(layout); });
}

const Workaround entry("miscomputes padded weights", {{dnnl_prelu}, "jit"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::prelu_padded_weights
