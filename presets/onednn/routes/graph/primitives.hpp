// Graph ops as primitives, so that the workarounds for those apply.
#pragma once

#include "subgraph.hpp"

namespace dnnl::graph_routes {

// Whether a workaround for primitives concerns the primitive that the op would be by itself.
bool is_faulty_as_primitive(Subgraph graph, const OpNotes &op);

// Parts the op from any others, and runs it as a primitive. Throws if it cannot be one.
void add_as_primitive(Route &route, Subgraph graph, const OpNotes &op);

}  // namespace dnnl::graph_routes
