// A reorder from or to 4-bit data misreads offsets and gaps. It is done nibble by nibble.
// Releases: >=3.11
#include "../routes/nibbles.hpp"
#include "common.hpp"

namespace dnnl::workarounds::reorder_4_bit_layouts {

bool strikes(const Operation &op) {
    const Layout &src = op.src(), &dst = op.dst();
    return (src.is_packed() || dst.is_packed()) && src.is_known_strided() && dst.is_known_strided()
           && (src.is_irregular() || dst.is_irregular());
}

void reroute(Route &route, Operation op) {
    if (!op.tables.empty() || !op.post_ops.empty()) return unfuse_reorder(route, op);
    copy_nibbles(route, op.tensors.at(DNNL_ARG_SRC), op.tensors.at(DNNL_ARG_DST));
}

const Workaround entry("ignores the offset or the gaps of 4-bit data", {{dnnl_reorder}}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::reorder_4_bit_layouts
