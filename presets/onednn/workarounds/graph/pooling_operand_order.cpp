// A pooling in NXC moves the channels of its data, but not those of a fused operand. It runs as a
// primitive with every tensor in one order.
// Releases: >=3.13
#include "../../routes/graph/post_ops.hpp"
#include "../../routes/graph/primitives.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::pooling_operand_order {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (!is_pooling(op) || !is_channels_last(op)) return false;
    const std::vector<const OpNotes *> fused = post_ops_of(graph, op);
    return std::any_of(fused.begin(), fused.end(), [&](const OpNotes *each) {
        return elements(dims_of(graph.operand_of(*each))) > 1;
    });
}

const Workaround workaround(strikes, add_as_primitive);

}  // namespace dnnl::graph_routes::pooling_operand_order
