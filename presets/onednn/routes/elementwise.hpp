// Post-ops as primitives of their own, on shapes that the fast kernels are known to get right.
#pragma once

#include "route.hpp"

namespace dnnl::routes {

// Writes `from`, taken through the post-ops, to `to`. The two may be one tensor, and a sum post-op
// reads what `to` held before.
void apply_post_ops(Route &route, const Tensor &from, std::vector<PostOp> post_ops,
                    const Tensor &to);

// The tensor with its dimensions of size 1 repeated up to `dims`, as a copy.
Tensor expanded(Route &route, const Tensor &tensor, const Dims &dims);

}  // namespace dnnl::routes
