// The route that runs in place of a whole partition.
#pragma once

#include "../../graph_guards/shapes.hpp"

namespace dnnl::graph_routes {

// Each gives null if there is no need for a route, or none can be made for such a partition.
// If not, the outputs in `notes` whose layout was left open become row-major.

std::shared_ptr<routes::Route> route_round_faults(const graph_guards::PartitionNotes &part,
                                                  const graph_guards::KnownShapes &known,
                                                  graph_guards::CompiledNotes &notes);

// Call it while handling the error with which oneDNN declined the partition.
std::shared_ptr<routes::Route> route_round_error(const graph_guards::PartitionNotes &part,
                                                 const graph_guards::KnownShapes &known,
                                                 graph_guards::CompiledNotes &notes);

// The data of the inputs and of the outputs, in the order given to the compile.
void run_route(const graph_guards::CompiledNotes &notes, stream &queue,
               const std::vector<void *> &inputs, const std::vector<void *> &outputs);

}  // namespace dnnl::graph_routes
