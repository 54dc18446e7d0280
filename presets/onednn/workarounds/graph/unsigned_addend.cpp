// A quantized addend is copied into the result, for a sum post-op to read it there. A u8 addend
// saturates on its way into an s8 result. So does an s8 one into a u8 result, except in a
// Convolution. The result is then quantized in a step of its own.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::unsigned_addend {

using Type = logical_tensor::data_type;

bool is_addend_of_type(const Subgraph &graph, const OpNotes &op, Type type) {
    if (!is_dequantization(op) || op.inputs[0].get_data_type() != type) return false;
    const Use use = graph.first_use_of(op.outputs[0]);
    return use.op && use.op->kind == Kind::Add
           && graph.dims(use.op->outputs[0]) == graph.dims(op.outputs[0]);
}

bool strikes(const Subgraph &graph, const OpNotes &op) {
    const OpNotes &base = graph.base_of(op);
    if (!is_quantization(op) || !(is_product(base) || base.kind == Kind::Reorder)) return false;
    const bool is_signed = op.outputs[0].get_data_type() == Type::s8;
    if (!is_signed && base.kind == Kind::Convolution) return false;
    return any_op(graph.ops, [&](const OpNotes &each) {
        return is_addend_of_type(graph, each, is_signed ? Type::u8 : Type::s8);
    });
}

const Workaround workaround(strikes, split_before);

}  // namespace dnnl::graph_routes::unsigned_addend
