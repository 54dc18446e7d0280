// Graph ops run the kernels of primitives, with all their faults: Interpolate, for one, crashes on
// a large result that is not aligned. Where a workaround for primitives concerns an op, it runs as
// that primitive.
// Releases: >=3.13
#include "../../routes/graph/post_ops.hpp"
#include "../../routes/graph/primitives.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::faulty_primitives {

bool is_in_unusual_order(const logical_tensor &port) {
    if (is_row_major(port) || is_packed(port) || dims_of(port).size() < 3) return false;
    const memory::desc md = desc_of(port);
    return md != guards::channels_last(routes::Layout(md.get()));
}

// What comes before such an op picks its layout, which only a split makes known.
bool has_hidden_layout(const Subgraph &graph, const OpNotes &op) {
    if (!(op.is_binary() || as_eltwise(op)) || !graph.is_fed(op)) return false;
    const LogicalTensors ports = graph.ports();
    if (op.is_binary() && std::any_of(ports.begin(), ports.end(), is_in_unusual_order)) return true;
    const std::vector<const OpNotes *> post_ops = post_ops_of(graph, op);
    return std::any_of(post_ops.begin(), post_ops.end(), [&](const OpNotes *each) {
        return each->is_binary() && elements(dims_of(graph.operand_of(*each))) > 1;
    });
}

// A convolution picks channels last, where a later binary op misplaces a fused operand of one row.
bool has_row_after_convolution(const Subgraph &graph, const OpNotes &op) {
    if (!op.is_binary() || graph.count({Kind::Convolution, Kind::ConvTranspose}) == 0) return false;
    const std::vector<const OpNotes *> post_ops = post_ops_of(graph, op);
    return std::any_of(post_ops.begin(), post_ops.end(), [&](const OpNotes *each) {
        if (!each->is_binary()) return false;
        const Dims operand = dims_of(graph.operand_of(*each));
        return elements(operand) > 1 && elements(operand) == operand.back();
    });
}

// Of two equal sources, the graph API gives that of lower rank other strides for its dimensions of
// size 1. A binary op then gathers it; see ../binary_gathered_source.cpp.
bool gathers_source_of_lower_rank(const Subgraph &graph, const OpNotes &op) {
    if (!op.is_binary()) return false;
    const Dims first = graph.dims(op.inputs[0]), second = graph.dims(op.inputs[1]);
    if (first.size() == second.size() || elements(first) != elements(second)
        || elements(first) < 2 || first.back() != 1)
        return false;
    const LogicalTensors ports = graph.ports();
    return std::any_of(ports.begin(), ports.end(), [](const logical_tensor &port) {
        return port.get_data_type() != logical_tensor::data_type::f32;
    });
}

bool has_one_column(const Dims &dims) { return dims.size() > 1 && dims.back() == 1; }

bool strikes(const Subgraph &graph, const OpNotes &op) {
    // Beside other ops, these become a part of another primitive. Attention mostly runs on one
    // head's matrices at a time; where it does not, a product of one column can go wrong.
    const bool is_conversion =
        is_quantization(op) || is_dequantization(op) || op.kind == Kind::TypeCast;
    const bool gives_column = op.kind == Kind::MatMul && has_one_column(graph.dims(op.outputs[0]));
    if ((is_conversion && graph.ops.size() > 1) || (is_attention(graph) && !gives_column)
        || is_post_op(graph, op))
        return false;
    return (!any_op(graph.ops, is_product) && has_hidden_layout(graph, op))
           || has_row_after_convolution(graph, op) || gathers_source_of_lower_rank(graph, op)
           || is_faulty_as_primitive(graph, op);
}

const Workaround workaround(strikes, add_as_primitive);

}  // namespace dnnl::graph_routes::faulty_primitives
