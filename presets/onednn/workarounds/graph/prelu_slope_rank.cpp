// In NCX, a PReLU lines its slopes up with the channels even if they have several dimensions, which
// are documented to broadcast from the right. It is told not to.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::prelu_slope_rank {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (op.kind != Kind::PReLU || is_channels_last(op)) return false;
    const std::size_t rank = graph.dims(op.inputs[1]).size();
    return rank > 1 && rank + 2 <= graph.dims(op.inputs[0]).size()
           && op.get<bool>(op::attr::per_channel_broadcast, true);
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    graph.own(op).attributes[op::attr::per_channel_broadcast] = false;
    add_ops(route, graph);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::prelu_slope_rank
