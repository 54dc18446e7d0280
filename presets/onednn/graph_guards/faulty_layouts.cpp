// Strides that an op compiles with and then ignores, as found by comparing each kind of op in
// unusual layouts with its row-major result (tests/hazards/test_graph_running.py).
#include "logical_tensor.hpp"
#include "shapes.hpp"

namespace dnnl::graph_guards {
namespace {

LogicalTensors read_as_row_major(const OpNotes &op) {
    if (op.kind == op::kind::LayerNorm && DNNL_VERSION_MINOR < 11) {  // seen in 3.2, not in 3.11
        LogicalTensors all = op.outputs;
        all.push_back(op.inputs[0]);
        return all;
    }
    if (op.kind == op::kind::LayerNorm || op.kind == GroupNorm)
        return {op.outputs.begin() + 1, op.outputs.end()};
    if (op.kind == op::kind::LayerNormBackward) return {op.inputs[0], op.inputs[1], op.outputs[0]};
    if (op.kind == op::kind::LogSoftmaxBackward) return {op.inputs[0], op.inputs[1], op.outputs[0]};
    return {};
}

void check_layout(const OpNotes &op, const logical_tensor &lt) {
    if (lt.get_layout_type() != logical_tensor::layout_type::strided) return;
    const auto is_it = [&](const logical_tensor &other) { return other.get_id() == lt.get_id(); };
    const LogicalTensors strict = read_as_row_major(op);
    const logical_tensor dense(0, lt.get_data_type(), dims_of(lt), lt.get_layout_type());
    if (std::any_of(strict.begin(), strict.end(), is_it) && !same_layout(lt, dense))
        refuse(op.label(), "row-major strides, as oneDNN ignores others here", describe(lt));
    if (op.kind == op::kind::MaxPoolBackward && is_it(op.inputs[0]) && has_gaps(lt))
        refuse(op.label(), "no gaps between elements, which oneDNN ignores here", describe(lt));
}

}  // namespace

void check_layouts(const std::vector<OpNotes> &ops, const LogicalTensors &ports) {
    for (const OpNotes &op : ops)
        for (const logical_tensor &lt : ports) check_layout(op, lt);
}

}  // namespace dnnl::graph_guards
