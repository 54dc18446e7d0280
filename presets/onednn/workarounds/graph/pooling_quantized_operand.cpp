// A quantized pooling folds the scales of a quantized operand into its own, which goes wrong if
// that operand is broadcast or has a scale for each channel. It is dequantized first.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::pooling_quantized_operand {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    const OpNotes *reader = graph.first_use_of(op.outputs[0]).op;
    if (!is_dequantization(op) || !reader || !reader->is_binary()) return false;
    return is_pooling(graph.base_of(*reader))
           && (is_per_channel(op) || graph.dims(op.outputs[0]) != graph.dims(reader->outputs[0]));
}

const Workaround workaround(strikes, split_after);

}  // namespace dnnl::graph_routes::pooling_quantized_operand
