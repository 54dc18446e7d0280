// The kernel for int8 attention stores the softmax's result and its own in the type of the query,
// whatever type they are quantized to. If those differ, the second product runs apart.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::attention_types {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (op.kind != Kind::Quantize || !is_attention(graph)) return false;
    if (graph.base_of(op).kind != Kind::SoftMax) return false;
    const auto is_matmul = [](const OpNotes &each) { return each.kind == Kind::MatMul; };
    const OpNotes &first = *std::find_if(graph.ops.begin(), graph.ops.end(), is_matmul);
    const OpNotes *query = graph.producer_of(first.inputs[0]);
    const auto differs = [&](const OpNotes &each) {
        return each.outputs[0].get_data_type() != query->inputs[0].get_data_type();
    };
    return query && (differs(op) || differs(graph.ops.back()));
}

const Workaround workaround(strikes, split_after);

}  // namespace dnnl::graph_routes::attention_types
