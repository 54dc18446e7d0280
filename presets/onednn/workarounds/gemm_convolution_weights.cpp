// The int8 convolutions that are built on a gemm read the weights with the output channel
// innermost, whichever layout they accepted. They get a copy in that order. With s8 data they also
// need sums of the weights, which only halved weights carry, so the operation runs in f32.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::gemm_convolution_weights {

// The spatial dimensions, the input channel, the group, and innermost the output channel.
memory::desc as_read(const Operation &op) {
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    const dnnl_dim_t rank = weights.dims.size(), channel = rank - op.dst().dims.size();
    // A deconvolution is the backward pass of a convolution, with the channels swapped.
    const bool is_swapped = op.kind == dnnl_deconvolution;
    Dims order{channel + is_swapped};
    if (channel == 1) order.push_back(0);
    order.push_back(channel + !is_swapped);
    for (dnnl_dim_t dim = rank - 1; dim > channel + 1; --dim) order.push_back(dim);
    return in_order(weights.dims, weights.type, order);
}

bool lacks_sums(const Operation &op) {
    return op.kind == dnnl_convolution && !op.is_backward() && op.src().type == dnnl_s8;
}

bool strikes(const Operation &op) {
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    if (!weights.is_plain() || weights.has_trailer) return false;
    return lacks_sums(op) || op.tensors.at(DNNL_ARG_WEIGHTS).md != as_read(op);
}

void reroute(Route &route, Operation op) {
    Operation trial = op;
    trial.tensors.at(DNNL_ARG_WEIGHTS) = op.tensors.at(DNNL_ARG_WEIGHTS).viewed(as_read(op));
    if (lacks_sums(op) || !trial.describe() || trial.is_reference()) add_dequantized(route, op);
    else add_on_copies(route, op, {{DNNL_ARG_WEIGHTS, as_read(op)}});
}

const Workaround entry("misreads the order of the weights",
                       {{dnnl_convolution, dnnl_deconvolution}, "gemm_s8"}, strikes, reroute);

}  // namespace dnnl::workarounds::gemm_convolution_weights
