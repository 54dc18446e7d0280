// The backward reference PReLU computes nothing for weights that vary over the channels and the
// first spatial dimension. Those two dimensions are merged, which gives one weight for each
// channel.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::prelu_weights_by_row {

bool strikes(const Operation &op) {
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    return op.is_backward() && weights.dims.size() > 3 && weights.dims != op.src().dims
           && weights.dims[1] == op.src().dims[1] && weights.dims[2] > 1
           && weights.elements() == weights.dims[1] * weights.dims[2];
}

void reroute(Route &route, Operation op) {
    add_reshaped(route, op, [](int, const Dims &dims) {
        Dims merged = dims;
        merged[1] *= dims[2];
        merged.erase(merged.begin() + 2);
        return merged;
    });
}

const Workaround entry("computes nothing for these weights", {{dnnl_prelu}, "ref"}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::prelu_weights_by_row
