// A quantized addend is copied into the result, for a sum post-op to read it there. A u8 addend
// saturates on its way into an s8 result, so the result is quantized in a step of its own.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::unsigned_addend {

bool is_unsigned_addend(const Subgraph &graph, const OpNotes &op) {
    if (!is_dequantization(op) || op.inputs[0].get_data_type() != logical_tensor::data_type::u8)
        return false;
    const Use use = graph.first_use_of(op.outputs[0]);
    return use.op && use.op->kind == Kind::Add
           && graph.dims(use.op->outputs[0]) == graph.dims(op.outputs[0]);
}

bool strikes(const Subgraph &graph, const OpNotes &op) {
    const bool is_signed = op.outputs[0].get_data_type() == logical_tensor::data_type::s8;
    const auto is_addend = [&](const OpNotes &each) { return is_unsigned_addend(graph, each); };
    const OpNotes &base = graph.base_of(op);
    return is_quantization(op) && is_signed && (is_product(base) || base.kind == Kind::Reorder)
           && any_op(graph.ops, is_addend);
}

const Workaround workaround(strikes, split_before);

}  // namespace dnnl::graph_routes::unsigned_addend
