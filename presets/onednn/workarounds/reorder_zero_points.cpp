// A reorder accepts a zero point for each channel, and then uses the first for all. Only the
// reference kernel reads those of the source. They are applied by a binary op.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::reorder_zero_points {

bool strikes(const Operation &op) {
    const auto varies = [&](int key) {
        const guards::Values *points = op.zero_points_of(key);
        return points && op.count_of(*points) > 1;
    };
    return varies(DNNL_ARG_DST) || (varies(DNNL_ARG_SRC) && !op.uses("simple"));
}

const Workaround entry("uses only the first zero point", {{dnnl_reorder}}, strikes, unfuse_reorder);

}  // namespace dnnl::workarounds::reorder_zero_points
