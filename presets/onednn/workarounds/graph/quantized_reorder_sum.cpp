// A quantized Reorder that is fused with an Add scales its addend wrongly. The two run apart.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::quantized_reorder_sum {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    return op.kind == Kind::Add && graph.base_of(op).kind == Kind::Reorder
           && any_op(graph.ops, is_quantization);
}

const Workaround workaround(strikes, split_before);

}  // namespace dnnl::graph_routes::quantized_reorder_sum
