// These ops accept data with gaps, and then write outside it or ignore the gaps. It is copied.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::gaps {

LogicalTensors ports_with_gaps(const Subgraph &graph) {
    LogicalTensors ports = graph.ports();
    ports.erase(std::remove_if(ports.begin(), ports.end(), std::not_fn(has_gaps)), ports.end());
    return ports;
}

bool strikes(const Subgraph &graph, const OpNotes &op) {
    const bool has_workspace = op.kind == Kind::BatchNormForwardTraining && graph.ops.size() > 1;
    const bool ignores_gaps =
        op.is_any({Kind::AvgPoolBackward, Kind::MaxPoolBackward, Kind::LayerNormBackward});
    return (has_workspace || ignores_gaps) && !ports_with_gaps(graph).empty();
}

void reroute(Route &route, Subgraph graph, const OpNotes &) {
    add_on_row_major(route, graph, ports_with_gaps(graph));
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::gaps
