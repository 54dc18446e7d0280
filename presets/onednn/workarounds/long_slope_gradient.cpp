// The backward pass of a PReLU sums the gradient of each slope in f32, which drops the later ones
// of millions of terms. That gradient is computed again, in double precision.
// Releases: >=3.11
#include "../routes/walks.hpp"
#include "common.hpp"

namespace dnnl::workarounds::long_slope_gradient {

bool strikes(const Operation &op) {
    return op.is_backward()
           && op.src().elements() / op[DNNL_ARG_WEIGHTS].elements() > most_f32_terms;
}

void reroute(Route &route, Operation op) {
    const Tensor x = walkable(route, op.tensors.at(DNNL_ARG_SRC));
    const Tensor slopes = walkable(route, op.tensors.at(DNNL_ARG_DIFF_DST));
    const auto term = [](float x, float slope) { return (x < 0 ? x : 0) * slope; };
    // This comes first, as the primitive may work in place.
    const Tensor sums = add_up(route, {x, slopes}, term, op[DNNL_ARG_WEIGHTS].dims).first;
    route.pass_on(op);
    store(route, sums, op.tensors.at(DNNL_ARG_DIFF_WEIGHTS));
}

const Workaround entry("sums its gradients in f32", {{dnnl_prelu}}, strikes, reroute);

}  // namespace dnnl::workarounds::long_slope_gradient
