// Where attention runs as plain matmuls, a mask becomes a post-op's operand, which a matmul takes
// for row-major. A mask with its dimensions in another order is copied.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::attention_mask_order {

bool is_permuted(const Subgraph &graph, const logical_tensor &input) {
    if (!graph.is_port(input) || !has_known_strides(graph[input])) return false;
    const Dims order = routes::Layout(desc_of(graph[input]).get()).stepping_order();
    return !std::is_sorted(order.rbegin(), order.rend());
}

LogicalTensors permuted_masks(const Subgraph &graph, const OpNotes &op) {
    LogicalTensors masks;
    if (op.is_binary() && is_attention(graph))
        std::copy_if(op.inputs.begin(), op.inputs.end(), std::back_inserter(masks),
                     [&](const logical_tensor &input) { return is_permuted(graph, input); });
    return masks;
}

using Copies = OnRowMajor<permuted_masks>;
const Workaround workaround(Copies::strikes, Copies::reroute);

}  // namespace dnnl::graph_routes::attention_mask_order
