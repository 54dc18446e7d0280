// Only attention and Dropout know how to read a host scalar. Any other op crashes on one, so it
// gets the value as an ordinary tensor.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::host_scalars {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    const auto is_scalar = [&](const logical_tensor &input) {
        return is_host_scalar(graph[input]);
    };
    return op.kind != Dropout && graph.count({Kind::MatMul}) < 2
           && std::any_of(op.inputs.begin(), op.inputs.end(), is_scalar);
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    for (logical_tensor &input : graph.own(op).inputs)
        if (is_host_scalar(graph[input])) input = unsqueezed(graph, input, 0);
    add_ops(route, graph);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::host_scalars
