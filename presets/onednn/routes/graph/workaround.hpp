// A fault of oneDNN's graph backend, and the way round it.
#pragma once

#include "steps.hpp"

namespace dnnl::graph_routes {

// Defining one registers it. Of those that strike some op of a partition, the first one defined is
// used; the partitions that it adds are then examined in their turn.
class Workaround {
public:
    using Test = bool (*)(const Subgraph &, const OpNotes &);
    using Reroute = void (*)(Route &, Subgraph, const OpNotes &);

    Workaround(Test strikes, Reroute reroute);

    // Adds the steps that replace the partition. Returns false if oneDNN gets it right.
    static bool reroute(Route &route, const Subgraph &graph);

private:
    Test strikes_;
    Reroute reroute_;
};

}  // namespace dnnl::graph_routes
