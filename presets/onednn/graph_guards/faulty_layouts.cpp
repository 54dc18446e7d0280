// Strides that a partition compiles with and then misreads, as found by comparing each kind of op
// in unusual layouts with its row-major result (tests/fuzz/graph_layouts.py). It is compiled for a
// sound layout instead, and `execute` copies the tensor unless the two are the same in memory.
#include "../guards/dense.hpp"
#include "../workarounds/idle_strides.hpp"
#include "../native/release.hpp"
#include "faults.hpp"
#include "logical_tensor.hpp"

namespace dnnl::graph_guards {
namespace {

using Kind = op::kind;

bool is_among(const logical_tensor &port, const LogicalTensors &list) {
    return place_of(port.get_id(), list) < list.size();
}

LogicalTensors read_as_row_major(const OpNotes &op) {
    if (op.kind == Kind::LayerNorm && !ONEDNN_AT_LEAST(3, 11)) {  // seen in 3.2, not in 3.11
        LogicalTensors all = op.outputs;
        all.push_back(op.inputs[0]);
        return all;
    }
    if (op.is_any({Kind::LayerNorm, GroupNorm})) return {op.outputs.begin() + 1, op.outputs.end()};
    if (op.is_any({Kind::LayerNormBackward, Kind::LogSoftmaxBackward}))
        return {op.inputs[0], op.inputs[1], op.outputs[0]};
    return {};
}

bool is_softmax(const OpNotes &op) { return op.is_any({Kind::SoftMax, Kind::LogSoftmax}); }

bool must_be_row_major(const Ops &ops, const logical_tensor &port) {
    if (any_op(ops, [&](const OpNotes &op) { return is_among(port, read_as_row_major(op)); }))
        return true;
    if (any_op(ops, [](const OpNotes &op) { return op.is_any({Kind::MatMul, Kind::Reorder}); }))
        return false;  // they are good with strides, and attention relies on that
    if (has_gaps(port)) return true;
    const Dims dims = dims_of(port);
    const bool has_idle_stride = !dims.empty() && std::count(dims.begin() + 1, dims.end(), 1) != 0;
    return is_softmax(ops[0]) && has_known_strides(port) && has_idle_stride;
}

// For an image of one pixel, both orders are the same in memory. See misplaces_channel_operand().
bool must_be_channels_last(const Ops &ops, const Dims &dims) {
    return ops[0].is_binary() && ops.size() > 1 && dims.size() > 2
           && elements(dims) == dims[0] * dims[1];
}

logical_tensor with_strides_of(logical_tensor lt, const memory::desc &md) {
    const Dims strides = md.get_strides();
    std::copy(strides.begin(), strides.end(), lt.data.layout.strides);
    return lt;
}

}  // namespace

// A copy is never constant, since the cache of constants goes by address.
logical_tensor in_sound_layout(const Ops &ops, const logical_tensor &port) {
    if (ops.empty() || port.get_layout_type() == logical_tensor::layout_type::opaque) return port;
    const logical_tensor dense = row_major(port, logical_tensor::property_type::undef);
    if (must_be_row_major(ops, port) && !same_layout(port, dense)) return dense;

    const Dims dims = dims_of(port);
    const bool has_idle_stride = has_known_strides(port) && std::count(dims.begin(), dims.end(), 1);
    // A descriptor of 4-bit data takes only even strides.
    if (!has_idle_stride || elements(dims) == 0 || is_packed(port)) return port;
    const memory::desc md = desc_of(port);
    if (must_be_channels_last(ops, dims))
        return with_strides_of(port, guards::channels_last(guards::Layout(md.get())));
    return with_strides_of(port, workarounds::with_usual_strides(md));
}

}  // namespace dnnl::graph_guards
