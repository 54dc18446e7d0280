// A softmax finds its statistics from its source and its result, after it has run. They are wrong
// if it worked in place or had ops fused to it, and a layout that was left open stays so. The
// softmax then ends a partition, whose result is apart from its source.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::softmax_statistics {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (op.kind != Kind::SoftMax || op.outputs.size() < 2) return false;
    const Use use = graph.first_use_of(op.outputs[0]);
    return (graph.is_as_given && !is_attention(graph)) || (use.op && use.op->kind != Kind::MatMul);
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    if (graph.ops.back().id == op.id) add_ops(route, graph);
    else split_after(route, graph, op);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::softmax_statistics
