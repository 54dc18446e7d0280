// Steps that move a tensor into another layout or type.
#pragma once

#include "route.hpp"

namespace dnnl::routes {

void copy(Route &route, const Tensor &from, const Tensor &to);

// The tensor itself if it has that layout, a view if only its offset differs, or else a copy.
Tensor converted(Route &route, const Tensor &tensor, const memory::desc &md);

// Adds the operation with some of its tensors in other layouts or types, which are copied in and
// out. `changes` is by the keys of `Operation::arguments`.
void add_on_copies(Route &route, Operation op, const std::map<int, memory::desc> &changes);

// The same with all its data in f32.
void add_in_f32(Route &route, Operation op);

// Adds the operation with its tensors row-major, and seen with the dimensions that `reshape` gives
// for their keys and their own. It must have no operands.
void add_reshaped(Route &route, Operation op,
                  const std::function<Dims(int, const Dims &)> &reshape);

// Without gaps, in the same order and blocks.
memory::desc in_type(const Layout &layout, dnnl_data_type_t type);

// Of any layout; the gaps stay as they are.
void fill_with_zeros(Route &route, const Tensor &target);

// It runs at once.
void fill_with_zeros(const stream &queue, const memory &target);

}  // namespace dnnl::routes
