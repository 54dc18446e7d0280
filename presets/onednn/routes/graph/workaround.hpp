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

// For a workaround that is no more than a list of the ports that need row-major copies.
template <LogicalTensors (*ports)(const Subgraph &, const OpNotes &)> struct OnRowMajor {
    static bool strikes(const Subgraph &graph, const OpNotes &op) {
        return !ports(graph, op).empty();
    }
    static void reroute(Route &route, Subgraph graph, const OpNotes &op) {
        add_on_row_major(route, graph, ports(graph, op));
    }
};

}  // namespace dnnl::graph_routes
