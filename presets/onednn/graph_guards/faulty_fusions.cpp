// Binary ops that oneDNN fuses into the op before them, and whose operand it then misreads.
#include "faults.hpp"
#include "logical_tensor.hpp"

namespace dnnl::graph_guards {
namespace {

using Kind = op::kind;

bool is_matmul(const OpNotes &op) { return op.kind == Kind::MatMul; }

// The binary op that reads this tensor, as it is or converted to another type.
const OpNotes *binary_reading(const Ops &ops, std::size_t id) {
    for (const OpNotes &op : ops)
        for (const logical_tensor &input : op.inputs) {
            if (input.get_id() != id) continue;
            if (op.is_binary()) return &op;
            if (op.is_any({Kind::Dequantize, Kind::TypeCast}))
                return binary_reading(ops, op.outputs[0].get_id());
        }
    return nullptr;
}

// A batch times one matrix becomes a single product, with the rows of the whole batch.
bool flattens_batch(const Ops &ops, const KnownShapes &known) {
    if (std::count_if(ops.begin(), ops.end(), is_matmul) != 1) return false;
    const OpNotes &matmul = *std::find_if(ops.begin(), ops.end(), is_matmul);
    const auto rank = [&](const logical_tensor &lt) {
        return known.count(lt.get_id()) ? known.at(lt.get_id()).size() : 0;
    };
    return rank(matmul.inputs[0]) > 2 && rank(matmul.inputs[1]) == 2;
}

}  // namespace

// A pooling's operand is left in NXC order, or overrun in NCX; a softmax loses its place in one.
bool is_misfused(const Ops &ops) {
    const auto misreads = [](const OpNotes &op) {
        return op.is_any({Kind::AvgPool, Kind::MaxPool, Kind::SoftMax, Kind::LogSoftmax});
    };
    return any_op(ops, misreads) && !any_op(ops, is_matmul)
           && any_op(ops, [](const OpNotes &op) { return op.is_binary(); });
}

// A flattened batch misreads an operand that has neither one row nor all.
logical_tensor in_sound_shape(const Ops &ops, const KnownShapes &known,
                              const logical_tensor &input) {
    const OpNotes *binary = binary_reading(ops, input.get_id());
    if (!binary || !has_known_strides(input) || !flattens_batch(ops, known)) return input;
    const Dims dims = dims_of(input);
    const auto result = known.find(binary->outputs[0].get_id());
    if (dims.empty() || result == known.end() || elements(dims) == dims.back()) return input;
    Dims all_rows = result->second;
    all_rows.back() = dims.back();
    if (elements(all_rows) == elements(dims)) return input;
    return {input.get_id(), input.get_data_type(), all_rows, logical_tensor::layout_type::strided};
}

}  // namespace dnnl::graph_guards
