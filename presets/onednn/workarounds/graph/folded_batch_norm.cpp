// A BatchNormInference is folded into the weights of the Convolution before it, by a binary op that
// misplaces its operand unless weights in XIO are row-major. They are copied.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::folded_batch_norm {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    return op.kind == Kind::Convolution && graph.count({Kind::BatchNormInference})
           && op.get<std::string>(op::attr::weights_format, "XIO") == "XIO"
           && !is_row_major(graph[op.inputs[1]]);
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    add_on_row_major(route, graph, {op.inputs[1]});
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::folded_batch_norm
