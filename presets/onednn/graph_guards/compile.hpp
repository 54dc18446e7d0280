// The one place where oneDNN compiles a partition.
#pragma once

#include "notes.hpp"

namespace dnnl::graph_guards {

// With only those workarounds that change no step. The tensors come in the order of the ports.
compiled_partition compile_as_it_is(const partition &source, const Ops &ops, LogicalTensors inputs,
                                    LogicalTensors outputs, const engine &target);

}  // namespace dnnl::graph_guards
