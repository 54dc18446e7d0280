// A reorder takes the dimensions in the mask of the destination's scales to be neighbours. Other
// scales are applied by a binary op.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::reorder_scales_apart {

bool strikes(const Operation &op) {
    const guards::Values *scales = op.scales_of(DNNL_ARG_DST);
    if (!scales || scales->mask == 0) return false;
    const int bits = scales->mask >> __builtin_ctz(scales->mask);
    return bits & (bits + 1);
}

const Workaround entry("misplaces scales along dimensions that are no neighbours", {{dnnl_reorder}},
                       strikes, unfuse_reorder);

}  // namespace dnnl::workarounds::reorder_scales_apart
