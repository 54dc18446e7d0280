// For an even local size, the manual's window is one narrower. The fast LRN within a channel takes
// the whole size instead, so its result depends on the layout. It gets the odd size, and an alpha
// that makes up for it.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::lrn_even_window {

bool strikes(const Operation &op) {
    return op.algorithm == dnnl_lrn_within_channel && op.size % 2 == 0;
}

void reroute(Route &route, Operation op) {
    const float ratio = float(op.size - 1) / op.size;
    op.alpha *= ratio * ratio;
    op.size -= 1;
    route.add(op);
}

const Workaround entry("takes too wide a window", {{dnnl_lrn}, "jit"}, strikes, reroute);

}  // namespace dnnl::workarounds::lrn_even_window
