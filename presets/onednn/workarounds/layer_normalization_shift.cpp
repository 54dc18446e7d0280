// Older releases demand the shift among the inputs of a backward layer normalization, though they
// never read it. They get spare memory for it.
// Releases: ==3.2.*
#include "common.hpp"

namespace dnnl::workarounds::layer_normalization_shift {

bool strikes(const Operation &op) {
    return !ONEDNN_AT_LEAST(3, 11) && op.is_backward() && op.flags & dnnl_use_shift
           && !op.has(DNNL_ARG_SHIFT);
}

void reroute(Route &route, Operation op) {
    op.tensors.emplace(DNNL_ARG_SHIFT,
                       route.temporary({{op.src().dims.back()}, memory::data_type::f32, Dims()}));
    route.add(op);
}

const Workaround entry("demands a shift that it does not read", {{dnnl_layer_normalization}},
                       strikes, reroute);

}  // namespace dnnl::workarounds::layer_normalization_shift
