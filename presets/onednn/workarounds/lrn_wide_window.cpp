// A backward LRN of 16-bit data with more than one vector of channels is wrong in most of them, if
// the window is wider than 5. Both passes run on copies in f32.
// Releases: >=3.11
#include "../routes/lrn_gradient.hpp"
#include "common.hpp"

namespace dnnl::workarounds::lrn_wide_window {

bool strikes(const Operation &op) {
    return op.is_backward() && op.algorithm == dnnl_lrn_across_channels && op.src().dims[1] > 16
           && bits_of(op.src().type) == 16 && op.size > 6;
}

void reroute(Route &route, Operation op) { add_lrn_gradient_in_pieces(route, op, dnnl_f32); }

const Workaround entry("miscomputes a wide window of 16-bit data", {{dnnl_lrn}, "lrn_jit"}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::lrn_wide_window
