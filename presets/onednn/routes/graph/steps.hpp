// The ways to add a subgraph to a route. Each throws a dnnl::error if oneDNN cannot run some op.
#pragma once

#include "subgraph.hpp"

namespace dnnl::graph_routes {

// partitioning.cpp

// Has oneDNN partition the ops anew, and adds each partition or the workaround that it needs.
void add_ops(Route &route, const Subgraph &graph);

// For a partition that oneDNN declines to compile, which may work in parts or on copies.
// Call it while handling that error, which is thrown again if there is no other way.
void add_declined(Route &route, const Subgraph &graph);

// edits.cpp

// In two parts that cannot fuse: the op with all that depends on it, after the rest.
void split_before(Route &route, Subgraph graph, const OpNotes &op);

// The op with all that it depends on, before the rest.
void split_after(Route &route, Subgraph graph, const OpNotes &op);

// Whichever of the two parts the op from some others. The subgraph must have several ops.
void split_around(Route &route, Subgraph graph, const OpNotes &op);

// With row-major copies in place of these ports.
void add_on_row_major(Route &route, Subgraph graph, const LogicalTensors &ports);

// A new port with the bytes of this one, and leading dimensions of size 1 up to `rank`.
logical_tensor unsqueezed(Subgraph &graph, const logical_tensor &port, std::size_t rank);

// A new port with a copy of this one, broadcast to `dims`.
logical_tensor repeated(Route &route, Subgraph &graph, const logical_tensor &port,
                        const Dims &dims);

// Gives the tensor a place in the route's scratchpad.
void place_in_scratchpad(Route &route, Subgraph &graph, const logical_tensor &named);

// A new port that holds these values.
logical_tensor add_constant(Route &route, Subgraph &graph, const std::vector<float> &values);

}  // namespace dnnl::graph_routes
