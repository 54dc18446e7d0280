// The kernel for attention fuses a Select that keeps the scores where its condition holds, and then
// reads each matrix of the condition as whole and row-major. It gets a copy that is.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::attention_condition {

Dims with_whole_matrices(const Subgraph &graph, const OpNotes &select) {
    Dims dims = graph.dims(select.inputs[0]);
    std::copy_n(graph.dims(select.outputs[0]).rbegin(), 2, dims.rbegin());
    return dims;
}

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (op.kind != Kind::Select || !is_attention(graph)) return false;
    const logical_tensor &condition = graph[op.inputs[0]];
    return graph.is_port(condition) && !graph.is_port(op.inputs[1])
           && dims_of(condition).size() >= 4
           && (!is_row_major(condition) || dims_of(condition) != with_whole_matrices(graph, op));
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    const logical_tensor copy =
        repeated(route, graph, op.inputs[0], with_whole_matrices(graph, op));
    graph.own(op).inputs[0] = copy;
    add_ops(route, graph);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::attention_condition
