// The int8 convolutions that are built on a gemm read data with the channels last, and weights with
// the output channel innermost. They accept others where a dimension of size 1 hides the
// difference. The weights are copied to that order if it helps, and otherwise the operation runs in
// f32.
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

bool needs_f32(const Operation &op) {
    const bool lacks_sums = op.kind == dnnl_convolution && op.src().type == dnnl_s8
                            && !op[DNNL_ARG_WEIGHTS].has_trailer;
    return lacks_sums || !is_channels_last(op.src()) || !is_channels_last(op.dst());
}

bool strikes(const Operation &op) {
    if (op.is_backward()) return false;
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    if (!weights.is_plain()) return false;
    return needs_f32(op) || !is_walked_alike(weights, Layout(as_read(op).get()));
}

void reroute(Route &route, Operation op) {
    Operation trial = op;
    trial.tensors.at(DNNL_ARG_WEIGHTS) = op.tensors.at(DNNL_ARG_WEIGHTS).viewed(as_read(op));
    if (needs_f32(op) || !trial.describe() || trial.is_reference()) add_dequantized(route, op);
    else add_on_copies(route, op, {{DNNL_ARG_WEIGHTS, as_read(op)}});
}

// Halved weights have lost a bit, so the kernel must not get to choose them.
bool would_halve_weights(const Operation &op) {
    return strikes(op) && op[DNNL_ARG_WEIGHTS].has_trailer;
}

const Workaround choice("misreads these layouts", {{dnnl_convolution}, "gemm_s8"},
                        would_halve_weights, Workaround::next_kernel);
const Workaround entry("misreads these layouts",
                       {{dnnl_convolution, dnnl_deconvolution}, "gemm_s8"}, strikes, reroute);

}  // namespace dnnl::workarounds::gemm_convolution_weights
