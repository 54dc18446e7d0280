// Fused into a product, scales for each channel work only along the output channels of the weights.
// On another axis or tensor they are taken for those, or the first is used for all, as also in
// attention. The op that has them runs by itself.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::channel_scales {

std::size_t output_channel_axis(const Subgraph &graph, const OpNotes &product) {
    const std::size_t rank = graph.dims(product.inputs[1]).size();
    if (product.kind == Kind::MatMul)
        return rank < 2 ? rank : rank - 1 - product.get<bool>(op::attr::transpose_b);
    const auto format = product.get<std::string>(
        op::attr::weights_format, product.kind == Kind::ConvTranspose ? "XOI" : "XIO");
    return format.find('O') + (format[0] == 'X' ? rank - 3 : 0);
}

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (!is_per_channel(op)) return false;
    if (!any_op(graph.ops, is_product) && !graph.count({Kind::Reorder})) return false;
    const Use use = graph.first_use_of(op.outputs[0]);
    // The quantization of weights, and an addend that is broadcast, stay primitives of their own.
    if (is_quantization(op)) return graph.is_fed(op);
    if (use.op && use.op->is_binary())
        return graph.dims(use.op->outputs[0]) == graph.dims(op.outputs[0]);
    return is_attention(graph) || !use.op || !is_product(*use.op) || use.index != 1
           || axis_of(graph, op) != output_channel_axis(graph, *use.op);
}

const Workaround workaround(strikes, split_around);

}  // namespace dnnl::graph_routes::channel_scales
