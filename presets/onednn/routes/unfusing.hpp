// Ways to take from an operation the attributes that its kernel gets wrong, and apply them apart.
#pragma once

#include "route.hpp"

namespace dnnl::routes {

// The operation computes f32 values. Its post-ops, and the scale and the zero point of its
// destination, follow as primitives of their own.
void unfuse_post_ops(Route &route, Operation op);

// Adds the operation whole if a fast kernel takes it, and unfuses its post-ops otherwise.
void add_or_unfuse(Route &route, Operation op);

// These take tables from the operation, and give the post-ops that do the same: (x - zero point)
// * scale for an input, and x / scale + zero point for the destination.
std::vector<PostOp> take_dequantization(Route &route, Operation &op, int key);
std::vector<PostOp> take_quantization(Route &route, Operation &op);

// Gives the operation a copy of a table, in f32 if it has scales and in s32 otherwise.
void widen_table(Route &route, Operation &op, int key);

// Takes a table from the operation, and gives its values as f32 in the rank of their tensor.
Tensor take_table(Route &route, Operation &op, int key);

// Replaces an input that has tables with its real values in f32.
void dequantize(Route &route, Operation &op, int key);

// Adds a reorder as elementwise steps in f32, which apply its tables and its sum.
void unfuse_reorder(Route &route, Operation op);

// Adds an operation with weights as one on their real values, all in f32.
void add_dequantized(Route &route, Operation op);

// The last way out for a convolution or an inner product that no sound kernel takes in its types.
void add_widened(Route &route, Operation op);

}  // namespace dnnl::routes
