// A 1x1 deconvolution of channels-first data becomes a matmul that reads the weights with the input
// channel outermost, whichever layout they have. It gets a copy in that order.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::pointwise_deconvolution_weights {

Changes changes(const Operation &op) {
    if (op.is_backward()) return {};
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    const dnnl_dim_t channel = weights.dims.size() - op.dst().dims.size();
    const memory::desc as_read = in_order(weights.dims, weights.type, {channel, channel + 1});
    if (op.tensors.at(DNNL_ARG_WEIGHTS).md == as_read) return {};
    return {{DNNL_ARG_WEIGHTS, as_read}};
}

const Workaround entry("misreads the order of the weights", {{dnnl_deconvolution}, "ncsp:matmul"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::pointwise_deconvolution_weights
