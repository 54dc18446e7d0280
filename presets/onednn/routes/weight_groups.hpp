// Which groups of scales or zero points the bf16 matmul reads rightly for transposed weights.
#pragma once

#include <oneapi/dnnl/dnnl_types.h>

namespace dnnl::routes {

// It converts 32 values along K at a time, in two halves.
inline bool straddles_blocks(dnnl_dim_t group, dnnl_dim_t k) {
    return group < k && group > 16 && group % 32 != 0;
}

inline bool is_one_ragged_group(dnnl_dim_t group, dnnl_dim_t k) {
    return group >= k && k % 16 != 0;
}

}  // namespace dnnl::routes
