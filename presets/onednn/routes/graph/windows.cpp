#include "windows.hpp"

namespace dnnl::graph_routes {

Dims spatial_dims(const OpNotes &op, const Dims &data_dims) {
    const bool is_last = is_channels_last(op);
    return {data_dims.begin() + 2 - is_last, data_dims.end() - is_last};
}

Dims kernel_dims(const OpNotes &op, const Dims &weights_dims) {
    const int after = op.get<std::string>(op::attr::weights_format, "X")[0] == 'X' ? 2 : 0;
    return {weights_dims.begin() + 2 - after, weights_dims.end() - after};
}

Padding padding_of(const OpNotes &op, const Dims &source, const Dims &kernel, bool is_transposed) {
    const auto mode = op.get<std::string>(op::attr::auto_pad, "None");
    Padding padding{op.get<Dims>(op::attr::pads_begin), op.get<Dims>(op::attr::pads_end)};
    if (mode == "VALID") padding = {};
    padding.before.resize(kernel.size());
    padding.after.resize(kernel.size());
    if (mode.rfind("SAME", 0) != 0) return padding;
    const Dims strides = op.get<Dims>(op::attr::strides);
    const Dims dilations = op.get<Dims>(op::attr::dilations, Dims(kernel.size(), 1));
    for (std::size_t dim = 0; dim < kernel.size(); ++dim) {
        const Dim last_step = is_transposed ? strides[dim] : (source[dim] - 1) % strides[dim] + 1;
        const Dim total = std::max<Dim>((kernel[dim] - 1) * dilations[dim] + 1 - last_step, 0);
        padding.before[dim] = (total + (mode == "SAME_LOWER")) / 2;
        padding.after[dim] = total - padding.before[dim];
    }
    return padding;
}

void state_padding(OpNotes &op, const Dims &weights_dims) {
    const Padding padding = padding_of(op, {}, kernel_dims(op, weights_dims), true);
    op.attributes[op::attr::pads_begin] = padding.before;
    op.attributes[op::attr::pads_end] = padding.after;
    op.attributes.erase(op::attr::auto_pad);
}

}  // namespace dnnl::graph_routes
