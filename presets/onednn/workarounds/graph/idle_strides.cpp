// The stride of a dimension of size 1 means nothing, yet kernels step by it, or tell the order of
// the channels by it. A partition is compiled for equal tensors with the usual strides.
// Releases: >=3.13
#include "../idle_strides.hpp"

#include "../../graph_guards/logical_tensor.hpp"
#include "direct_calls.hpp"

namespace dnnl::graph_guards {

logical_tensor with_usual_strides(const Ops &ops, logical_tensor port) {
    const Dims dims = dims_of(port);
    const bool has_idle_stride = has_known_strides(port) && std::count(dims.begin(), dims.end(), 1);
    // A descriptor of 4-bit data takes only even strides.
    if (!has_idle_stride || elements(dims) == 0 || is_packed(port)) return port;
    const bool has_matrices =
        any_op(ops, [](const OpNotes &op) { return op.kind == op::kind::MatMul; });
    const logical_tensor plain = row_major(port, port.get_property_type());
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
