// A reorder takes the dimensions in the mask of its scales to be neighbours: that of the
// destination's always, and the source's in the fast kernels. Other scales are applied by a binary
// op.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::reorder_scales_apart {

bool is_apart(const guards::Values *scales) {
    if (!scales || scales->mask == 0) return false;
    const int bits = scales->mask >> __builtin_ctz(scales->mask);
    return bits & (bits + 1);
}

bool strikes(const Operation &op) {
    return is_apart(op.scales_of(DNNL_ARG_DST))
           || (op.uses("jit") && is_apart(op.scales_of(DNNL_ARG_SRC)));
}

const Workaround entry("misplaces scales along dimensions that are no neighbours", {{dnnl_reorder}},
                       strikes, unfuse_reorder);

}  // namespace dnnl::workarounds::reorder_scales_apart
