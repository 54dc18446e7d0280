// A negative axis of per-channel scales becomes the shift of a mask, so that the first scale is
// used for all, or the compile fails. Only the weights of a product are spared. The axis is counted
// from the start instead.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::negative_axis {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (!is_per_channel(op) || op.get<Dim>(op::attr::axis, 1) >= 0) return false;
    const Use use = graph.first_use_of(op.outputs[0]);
    return !use.op || !is_product(*use.op) || use.index != 1;
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    graph.own(op).attributes[op::attr::axis] = Dim(axis_of(graph, op));
    add_ops(route, graph);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::negative_axis
