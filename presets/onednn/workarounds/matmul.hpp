// What the workarounds for a matmul's scales and zero points share.
#pragma once

#include "common.hpp"

namespace dnnl::workarounds {

constexpr int weights_zero_points = DNNL_ARG_ATTR_ZERO_POINTS | DNNL_ARG_WEIGHTS;

inline bool is_transposed(const Layout &weights) {
    const std::size_t n = weights.dims.size() - 1, k = n - 1;
    return weights.is_plain() && weights.strides[k] == 1 && weights.dims[k] > 1
           && weights.dims[n] > 1;
}

// Whether the fast kernel loads vectors of zero points as it turns the weights into floats. For
// transposed weights it loads one at a time.
inline bool loads_rows_of_zero_points(const Operation &op) {
    const guards::Values *points = op.zero_points_of(DNNL_ARG_WEIGHTS);
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    const std::size_t n = weights.dims.size() - 1;
    return points && points->mask >> n & 1 && !is_integer(op.src().type) && !is_transposed(weights);
}

}  // namespace dnnl::workarounds
