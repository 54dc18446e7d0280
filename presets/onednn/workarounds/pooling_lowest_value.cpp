// The reference max pooling starts from the lowest value of the destination's type, which hides
// lower values from the post-ops. They are applied apart.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::pooling_lowest_value {

bool strikes(const Operation &op) {
    return op.algorithm == dnnl_pooling_max && !op.post_ops.empty() && op.dst().type != dnnl_f32
           && op.dst().type != op.src().type;
}

const Workaround entry("saturates before its post-ops", {{dnnl_pooling}, "ref"}, strikes,
                       unfuse_post_ops);

}  // namespace dnnl::workarounds::pooling_lowest_value
