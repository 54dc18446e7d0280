// The kernel for attention takes its softmax along the last axis, whatever the op says. With
// another axis the softmax runs apart from the first product.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::attention_softmax_axis {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    return op.kind == Kind::SoftMax && graph.count({Kind::MatMul}) > 1
           && axis_of(graph, op) + 1 != graph.dims(op.inputs[0]).size();
}

const Workaround workaround(strikes, split_before);

}  // namespace dnnl::graph_routes::attention_softmax_axis
