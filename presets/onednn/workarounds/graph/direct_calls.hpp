// The workarounds that need no route, and that the graph guards call themselves.
#pragma once

#include "../../graph_guards/shapes.hpp"

namespace dnnl::graph_guards {

// port_order.cpp
template <class Item> std::vector<Item> in_port_order(const Ports &ports, std::vector<Item> given);

// open_input_layouts.cpp
void settle_layouts(LogicalTensors &inputs);

// idle_strides.cpp
logical_tensor with_usual_strides(const Ops &ops, logical_tensor port);

// empty_batch.cpp
bool gives_zeros(const Ops &ops, const KnownShapes &known);
void write_zeros(const logical_tensor &output, void *data, stream &queue);

// unproduced_weights.cpp
Ops producers_of_weights(const Ops &ops);

// constant_cache.cpp
void flush_constants();

// Flushes the constants if `address` held other data when they were cached.
void note_constant(const void *address, const std::shared_ptr<void> &binding);

}  // namespace dnnl::graph_guards
