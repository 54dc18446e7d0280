// What the workarounds for int8 deconvolutions share.
#pragma once

#include "common.hpp"

namespace dnnl::workarounds {

struct Taps {
    int inside = 0, outside = 0;  // of the source
};

// The weights that meet a pixel of the result along one dimension.
inline Taps taps_at(const Operation &op, std::size_t dim, dnnl_dim_t pixel) {
    Taps taps;
    const dnnl_dim_t stride = op.strides[dim];
    const dnnl_dim_t count = op[DNNL_ARG_WEIGHTS].dims.end()[dim - op.strides.size()];
    for (dnnl_dim_t tap = 0; tap < count; ++tap) {
        const dnnl_dim_t place = pixel + op.padding_l[dim] - tap * (op.dilations[dim] + 1);
        if (place % stride == 0)
            ++(place >= 0 && place / stride < op.src().dims[dim + 2] ? taps.inside : taps.outside);
    }
    return taps;
}

// Whether no weight reaches two neighbouring rows, or planes, of the result.
inline bool has_empty_rows(const Operation &op) {
    for (std::size_t dim = 0; dim + 1 < op.strides.size(); ++dim) {
        int run = 0;
        for (dnnl_dim_t row = 0; row < op.dst().dims[dim + 2]; ++row)
            if ((run = taps_at(op, dim, row).inside ? 0 : run + 1) == 2) return true;
    }
    return false;
}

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

// When the fast int8 deconvolution is passed over, only a slow gemm is left. The fast f32 kernel
// then takes less time, conversions included.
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
