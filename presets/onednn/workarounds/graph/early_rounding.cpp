// A Quantize after a normalization, a softmax or a pooling becomes post-ops, and gives its type to
// the tensor before it. If an op on the way cannot be a post-op, that tensor is really stored, and
// is rounded before it is scaled. The Quantize then runs apart.
// Releases: >=3.13
#include "../../routes/graph/post_ops.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::early_rounding {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (op.kind != Kind::Quantize) return false;
    const OpNotes &base = graph.base_of(op);
    if (!is_pooling(base) && !base.is_any({Kind::SoftMax, Kind::LayerNorm, GroupNorm}))
        return false;
    const std::size_t rank = graph.dims(op.inputs[0]).size();
    if (is_per_channel(op) && !takes_operand_along(base, axis_of(graph, op), rank)) return true;
    const std::vector<const OpNotes *> fused = post_ops_of(graph, base);
    return any_op(graph.ops, [&](const OpNotes &each) {
        return (each.is_binary() || as_eltwise(each)) && graph.base_of(each).id == base.id
               && !std::count(fused.begin(), fused.end(), &each);
    });
}

const Workaround workaround(strikes, split_before);

}  // namespace dnnl::graph_routes::early_rounding
