// The kernel for attention steps through a mask's batch dimensions only if it has four or five
// dimensions, which it takes for those of the scores. A mask of lower rank is given that of the
// scores.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::attention_mask_rank {

bool lacks_rank(const Subgraph &graph, const OpNotes &op, const logical_tensor &input) {
    const Dims dims = graph.dims(input);
    return graph.is_port(input) && dims.size() < graph.dims(op.outputs[0]).size()
           && (elements(dims) > 1 || op.kind == Kind::Select);
}

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (!op.is_any({Kind::Add, Kind::Select}) || !is_attention(graph)) return false;
    const auto lacks = [&](const logical_tensor &input) { return lacks_rank(graph, op, input); };
    return std::any_of(op.inputs.begin(), op.inputs.end(), lacks);
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    for (logical_tensor &input : graph.own(op).inputs)
        if (lacks_rank(graph, op, input))
            input = unsqueezed(graph, input, graph.dims(op.outputs[0]).size());
    add_ops(route, graph);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::attention_mask_rank
