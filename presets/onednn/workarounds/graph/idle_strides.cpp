// The stride of a dimension of size 1 means nothing, yet kernels step by it, or tell the order of
// the channels by it. A partition is compiled for equal tensors with the usual strides.
// Releases: >=3.13
#include "../idle_strides.hpp"

#include "../../graph_guards/logical_tensor.hpp"
#include "direct_calls.hpp"

namespace dnnl::graph_guards {
namespace {

// Whether a MatMul transposes it as its first input, perhaps after converting it.
bool is_transposed_source(const Ops &ops, logical_tensor named) {
    for (const OpNotes &op : ops) {
        if (op.inputs.empty() || op.inputs[0].get_id() != named.get_id()) continue;
        if (op.kind == op::kind::MatMul) return op.get<bool>(op::attr::transpose_a);
        named = op.outputs[0];
    }
    return false;
}

}  // namespace

logical_tensor with_usual_strides(const Ops &ops, logical_tensor port) {
    const Dims dims = dims_of(port);
    const bool has_idle_stride = has_known_strides(port) && std::count(dims.begin(), dims.end(), 1);
    // A descriptor of 4-bit data takes only even strides.
    if (!has_idle_stride || elements(dims) == 0 || is_packed(port)) return port;
    const bool has_matrices =
        any_op(ops, [](const OpNotes &op) { return op.kind == op::kind::MatMul; });
    logical_tensor plain = row_major(port, port.get_property_type());
    // A batch of single columns must have the usual strides once they are rows.
    if (dims.size() > 2 && dims.back() == 1 && is_transposed_source(ops, port))
        plain.data.layout.strides[dims.size() - 1] = dims.end()[-2];
    const bool is_binary = !ops.empty() && ops[0].is_binary();
    // Otherwise the second dimension has no channels, and its stride of 1 would only mislead.
    const bool has_channels_second = is_binary || any_op(ops, [](const OpNotes &op) {
        return op.get<std::string>(op::attr::data_format) == "NCX";
    });
    if ((has_matrices || !has_channels_second) && same_layout(port, plain)) return plain;
    const auto kind = has_matrices ? dnnl_matmul
                      : is_binary  ? dnnl_binary
                                   : dnnl_undefined_primitive;
    const memory::desc md = desc_of(port);
    const Dims strides =
        workarounds::with_strides_for(kind, workarounds::Role::other, md, md).get_strides();
    std::copy(strides.begin(), strides.end(), port.data.layout.strides);
    return port;
}

}  // namespace dnnl::graph_guards
