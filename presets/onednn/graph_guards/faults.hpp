// Valid partitions that oneDNN gets wrong, and what it is given in their place.
#pragma once

#include "shapes.hpp"

namespace dnnl::graph_guards {

// faulty_fusions.cpp

// Whether each op must get a partition of its own.
bool is_misfused(const Ops &ops);

// The input as oneDNN is to compile it. `execute` repeats it along the dimensions that grew.
logical_tensor in_sound_shape(const Ops &ops, const KnownShapes &known,
                              const logical_tensor &input);

// faulty_layouts.cpp

// The input or output as oneDNN is to compile it.
logical_tensor in_sound_layout(const Ops &ops, const logical_tensor &port);

}  // namespace dnnl::graph_guards
