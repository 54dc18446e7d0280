// The kernel for attention writes a result that is reshaped as row-major, whatever its strides. It
// writes a copy.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::attention_reshaped_result {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    const bool is_reshaped = any_op(graph.ops, [&](const OpNotes &each) {
        return each.kind == Kind::StaticReshape && (each.id == op.id || each.feeds(op));
    });
    return is_attention(graph) && op.id == graph.ops.back().id && is_reshaped
           && !is_row_major(graph[op.outputs[0]]);
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    add_on_row_major(route, graph, op.outputs);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::attention_reshaped_result
