// A backward LRN is off by some percent when the channels end in part of a second vector, if the
// data has 16 bits or the window is wider than 5. Both passes run on copies with more channels,
// which are zero.
// Releases: >=3.11
#include "../routes/lrn_gradient.hpp"
#include "common.hpp"

namespace dnnl::workarounds::lrn_last_channels {

bool strikes(const Operation &op) {
    const Layout &src = op.src();
    return op.is_backward() && op.algorithm == dnnl_lrn_across_channels && src.dims[1] > 16
           && src.dims[1] % 16 != 0 && (bits_of(src.type) == 16 || op.size > 6);
}

void reroute(Route &route, Operation op) { add_lrn_gradient_in_pieces(route, op, op.src().type); }

const Workaround entry("miscomputes the last channels", {{dnnl_lrn}, "lrn_jit"}, strikes, reroute);

}  // namespace dnnl::workarounds::lrn_last_channels
