// When the fast int8 deconvolution is passed over, only a slow gemm is left. The fast f32 kernel
// then takes less time, conversions included.
#pragma once

#include "common.hpp"

namespace dnnl::workarounds {

// The layout that a fast kernel wants for the weights, once all data is in f32.
inline std::optional<memory::desc> weights_in_f32(Operation op) {
    op.tables.clear();
    op.post_ops.clear();
    for (auto &[key, tensor] : op.tensors) {
        const memory::desc open(tensor.layout.dims, memory::data_type::f32,
                                memory::format_tag::any);
        tensor = tensor.viewed(is_weights(key) ? open : in_type(tensor.layout, dnnl_f32));
    }
    if (!op.describe() || !op.uses("brg")) return {};
    return op.pd.weights_desc(0);
}

inline bool is_faster_in_f32(const Operation &op) {
    if (op.dst().type == dnnl_s32) return false;  // which must be exact
    // The weights are converted at each run, which only a larger result makes up for.
    return op.dst().elements() > 8 * op[DNNL_ARG_WEIGHTS].elements() && weights_in_f32(op);
}

inline void add_f32_deconvolution(Route &route, Operation op) {
    const memory::desc md = *weights_in_f32(op);
    dequantize(route, op, DNNL_ARG_WEIGHTS);
    Tensor &weights = op.tensors.at(DNNL_ARG_WEIGHTS);
    weights = converted(route, weights, md);
    add_dequantized(route, op);
}

}  // namespace dnnl::workarounds
