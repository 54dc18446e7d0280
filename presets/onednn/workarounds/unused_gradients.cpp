// A normalization's backward_data pass demands the gradients of the scale and the shift, though its
// manual says that it has none. It gets spare memory for them.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::unused_gradients {

constexpr std::pair<unsigned, int> gradients[] = {{dnnl_use_scale, DNNL_ARG_DIFF_SCALE},
                                                  {dnnl_use_shift, DNNL_ARG_DIFF_SHIFT}};

bool strikes(const Operation &op) {
    return op.prop_kind == dnnl_backward_data && op.flags & (dnnl_use_scale | dnnl_use_shift)
           && !op.has(DNNL_ARG_DIFF_SCALE) && !op.has(DNNL_ARG_DIFF_SHIFT);
}

void reroute(Route &route, Operation op) {
    const Dims &dims = op.src().dims;
    const Dims size{op.kind == dnnl_layer_normalization ? dims.back() : dims[1]};
    for (const auto &[flag, key] : gradients)
        if (op.flags & flag)
            op.tensors.emplace(key, route.temporary({size, memory::data_type::f32, Dims()}));
    route.add(op);
}

const Workaround entry("demands gradients that it does not compute", {}, strikes, reroute);

}  // namespace dnnl::workarounds::unused_gradients
