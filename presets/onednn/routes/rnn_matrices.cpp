#include "rnn_matrices.hpp"

#include "copies.hpp"

namespace dnnl::routes {

RnnMatrices::RnnMatrices(Route &route, const Operation &op)
    : steps(op.src().dims[0]),
      batch(op.src().dims[1]),
      layers(op[DNNL_ARG_BIAS].dims[0]),
      sides(op[DNNL_ARG_BIAS].dims[1]),
      hidden(op[DNNL_ARG_BIAS].dims[3]),
      direction(op.direction) {
    constexpr auto f32 = memory::data_type::f32;
    for (const auto &[key, tensor] : op.tensors) {
        if (key == DNNL_ARG_WORKSPACE || key == DNNL_ARG_DST_LAYER || key == DNNL_ARG_DST_ITER)
            continue;
        const Layout &layout = tensor.layout;
        const memory::desc plain(layout.dims, f32, Dims());
        if (is_weights(key) && layout.type == dnnl_f32) {
            tensors.emplace(key, tensor);
        } else if (is_weights(key)) {
            const memory::desc wide(layout.dims, f32, memory::format_tag::ldgoi);
            tensors.emplace(key, converted(route, tensor, wide));
        } else if (key == DNNL_ARG_DIFF_DST_ITER && layers * sides > 1) {
            // The gradient of the first state may overlap it, and is written in between.
            tensors.emplace(key, route.temporary(plain));
            copy(route, tensor, tensors.at(key));
        } else if (!op.writes(key) || tensor.md == plain) {
            tensors.emplace(key, converted(route, tensor, plain));
        } else {
            results_.emplace_back(route.temporary(plain), tensor);
            tensors.emplace(key, results_.back().first);
            if (op.accumulates_into(key)) copy(route, tensor, tensors.at(key));
        }
    }
}

void RnnMatrices::finish(Route &route) const {
    for (const auto &[result, given] : results_) copy(route, result, given);
}

Tensor RnnMatrices::temporary(Route &route, Size columns) const {
    return route.temporary({{steps, batch, columns}, memory::data_type::f32, Dims()});
}

Matrix RnnMatrices::whole(const Frame &frame, const Tensor &tensor) {
    const Size columns = tensor.layout.dims.back();
    return {reinterpret_cast<float *>(frame.address(tensor)), tensor.layout.elements() / columns,
            columns, columns};
}

Matrix RnnMatrices::step(const Matrix &sequence, Size side, Size turn) const {
    const bool is_reversed = side == 1 || direction == dnnl_unidirectional_right2left;
    return sequence.some_rows((is_reversed ? steps - 1 - turn : turn) * batch, batch);
}

Matrix RnnMatrices::result_gradient(const Frame &frame, Size side) const {
    const Size first = direction == dnnl_bidirectional_concat ? side * hidden : 0;
    return whole(frame, DNNL_ARG_DIFF_DST_LAYER).some_columns(first, hidden);
}

Matrix RnnMatrices::state(const Frame &frame, int key, Size layer, Size side) const {
    if (!tensors.count(key)) return {};
    return whole(frame, key).some_rows((layer * sides + side) * batch, batch);
}

// oneDNN accepts only ldgoi for these weights, and only ldigo for their gradients.
Matrix RnnMatrices::weights(const Frame &frame, int key, Size layer, Size side) const {
    const Tensor &tensor = tensors.at(key);
    const Dims &dims = tensor.layout.dims, &strides = tensor.layout.strides;
    const bool is_transposed = key < DNNL_ARG_DIFF_WEIGHTS_0;
    float *const start = reinterpret_cast<float *>(frame.address(tensor));
    return {start + layer * strides[0] + side * strides[1], dims[2], dims[3] * hidden,
            strides[is_transposed ? 4 : 2], is_transposed};
}

Matrix RnnMatrices::bias(const Frame &frame, int key, Size layer, Size side) const {
    const Size gates = tensors.at(key).layout.dims[2];
    return {whole(frame, key)[(layer * sides + side) * gates], 1, gates * hidden, 0};
}

}  // namespace dnnl::routes
