// The reorder between equal layouts leaves what its sum adds out of the division by the
// destination's scale. Binary ops do both.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::reorder_scaled_sum {

bool strikes(const Operation &op) { return op.scales_of(DNNL_ARG_DST) && !op.post_ops.empty(); }

const Workaround entry("does not scale its sum", {{dnnl_reorder}, "simple"}, strikes,
                       unfuse_reorder);

}  // namespace dnnl::workarounds::reorder_scaled_sum
