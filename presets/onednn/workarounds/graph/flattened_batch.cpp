// A batch times one matrix becomes a single product with the rows of the whole batch. A bias with
// batch dimensions keeps its rank and is misread, and so is a fused operand that has neither one
// row nor all. Such a bias becomes an Add, and such an operand is repeated.
// Releases: >=3.13
#include "../../routes/graph/post_ops.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::flattened_batch {

bool is_flattened(const Subgraph &graph, const OpNotes &op) {
    return op.kind == Kind::MatMul && !op.get<bool>(op::attr::transpose_a)
           && graph.dims(op.inputs[0]).size() > 2 && graph.dims(op.inputs[1]).size() == 2;
}

bool has_some_rows(const Dims &operand, const Dims &result) {
    const Dim rows = operand.empty() ? 1 : elements(operand) / operand.back();
    return rows != 1 && rows != elements(result) / result.back();
}

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (!is_flattened(graph, graph.base_of(op))) return false;
    const Dims result = graph.dims(graph.base_of(op).outputs[0]);
    if (op.is_binary())
        return is_post_op(graph, op) && has_some_rows(dims_of(graph.operand_of(op)), result);
    if (op.kind != Kind::MatMul || op.inputs.size() < 3) return false;
    const Dims bias = graph.dims(op.inputs[2]);
    return bias.size() > 2 || has_some_rows(bias, result);
}

void repeat_operand(Route &route, Subgraph graph, const OpNotes &op) {
    const logical_tensor operand = graph.operand_of(op);
    Dims all_rows = graph.dims(op.outputs[0]);
    if (!graph.is_port(operand)) return split_before(route, graph, op);
    // oneDNN fuses an operand of three dimensions only if it has one that varies, or all.
    if (all_rows.size() == 4) all_rows.back() = dims_of(operand).back();
    const logical_tensor copy = repeated(route, graph, operand, all_rows);
    graph.own(op).inputs[place_of(operand.get_id(), op.inputs)] = copy;
    add_ops(route, graph);
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    if (op.is_binary()) return repeat_operand(route, graph, op);
    const logical_tensor result = op.outputs[0], bias = op.inputs[2];
    const logical_tensor product = graph.add_tensor(result.get_data_type(), graph.dims(result));
    graph.own(op).inputs.pop_back();
    graph.own(op).outputs[0] = product;
    graph.add_op(op, Kind::Add, {product, bias}, {result});
    add_ops(route, graph);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::flattened_batch
