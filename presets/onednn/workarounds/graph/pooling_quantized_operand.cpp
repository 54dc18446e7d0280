// A quantized pooling applies the scales of a quantized operand as post-ops too. That goes wrong if
// the operand has a scale for each channel, or comes first. It is dequantized apart.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::pooling_quantized_operand {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    const Use use = graph.first_use_of(op.outputs[0]);
    if (!is_dequantization(op) || !use.op || !use.op->is_binary()) return false;
    return is_pooling(graph.base_of(*use.op)) && (is_per_channel(op) || use.index == 0);
}

const Workaround workaround(strikes, split_after);

}  // namespace dnnl::graph_routes::pooling_quantized_operand
