// What the workarounds for normalizations share.
#pragma once

#include "../routes/walks.hpp"
#include "common.hpp"

namespace dnnl::workarounds {

constexpr unsigned rms_norm = 0x20;  // older headers lack dnnl_rms_norm

inline const Workaround::Kernels normalizations{{
    dnnl_batch_normalization,
    dnnl_layer_normalization,
#if ONEDNN_AT_LEAST(3, 3)
    dnnl_group_normalization,
#endif
}};

// The dimensions in which the primitive takes its statistics.
inline Dims dims_of_statistics(const Operation &op) {
    const Dims &dims = op.src().dims;
    if (op.kind == dnnl_batch_normalization) return {dims[1]};
    if (op.kind == dnnl_layer_normalization) return {dims.begin(), dims.end() - 1};
    return {dims[0], op.size};
}

// Dimensions of one rank, in which the statistics and the scales broadcast to the data. A group
// normalization's channels are two dimensions here: the groups, and the channels of each.
struct Grouping {
    explicit Grouping(const Operation &op)
        : data(op.src().dims), statistics(data.size(), 1), scales(statistics) {
        if (op.kind == dnnl_batch_normalization) {
            statistics[1] = scales[1] = data[1];
        } else if (op.kind == dnnl_layer_normalization) {
            std::copy(data.begin(), data.end() - 1, statistics.begin());
            scales.back() = data.back();
        } else {
            data.insert(data.begin() + 1, op.size);
            data[2] /= op.size;
            statistics = scales = Dims(data.size(), 1);
            std::copy_n(data.begin(), 2, statistics.begin());
            std::copy_n(data.begin() + 1, 2, scales.begin() + 1);
        }
    }

    // How many elements of the data there are for each of these.
    dnnl_dim_t terms_of(const Dims &sums) const {
        dnnl_dim_t terms = 1;
        for (std::size_t dim = 0; dim < data.size(); ++dim) terms *= sums[dim] == 1 ? data[dim] : 1;
        return terms;
    }

    // A walkable tensor like the source, in the dimensions `data`.
    Tensor grouped(const Tensor &tensor) const {
        if (tensor.layout.dims == data) return tensor;
        Dims strides = tensor.layout.strides;
        strides.insert(strides.begin() + 1, strides[1] * data[2]);
        return tensor.reshaped(data, strides);
    }

    Dims data, statistics, scales;
};

}  // namespace dnnl::workarounds
