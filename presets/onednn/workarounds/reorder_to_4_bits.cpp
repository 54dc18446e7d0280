// A reorder to a 4-bit type ignores its scales and its sum. They are applied in f32 before it.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::reorder_to_4_bits {

bool strikes(const Operation &op) {
    return op.dst().is_packed() && !(op.tables.empty() && op.post_ops.empty());
}

const Workaround entry("ignores the attributes of a reorder to 4 bits", {{dnnl_reorder}}, strikes,
                       unfuse_reorder);

}  // namespace dnnl::workarounds::reorder_to_4_bits
