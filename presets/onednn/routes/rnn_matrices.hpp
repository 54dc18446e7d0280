// The tensors of an RNN's backward pass as f32 matrices, for a route that does the pass itself.
#pragma once

#include "matrices.hpp"
#include "route.hpp"

namespace dnnl::routes {

class RnnMatrices {
public:
    using Size = Matrix::Size;

    // Adds the steps that convert the inputs. The workspace and the results of the forward pass
    // are left out.
    RnnMatrices(Route &route, const Operation &op);

    // Adds the steps that hand over the gradients.
    void finish(Route &route) const;

    const Size steps, batch, layers, sides, hidden;
    const dnnl_rnn_direction_t direction;
    std::map<int, Tensor> tensors;  // by key; all but the weights are row-major

    // For a matrix with a row for each sample of each step.
    Tensor temporary(Route &route, Size columns) const;

    // The rows of a row-major tensor.
    static Matrix whole(const Frame &frame, const Tensor &tensor);
    Matrix whole(const Frame &frame, int key) const { return whole(frame, tensors.at(key)); }

    // The rows of the step that one direction takes as its `turn`-th.
    Matrix step(const Matrix &sequence, Size side, Size turn) const;

    // The columns of the destination's gradient that reach one direction.
    Matrix result_gradient(const Frame &frame, Size side) const;

    // These are of one layer and direction. An absent state has null data. The weights have a
    // column for each channel of each gate, and the bias is one such row with a stride of 0.
    Matrix state(const Frame &frame, int key, Size layer, Size side) const;
    Matrix weights(const Frame &frame, int key, Size layer, Size side) const;
    Matrix bias(const Frame &frame, int key, Size layer, Size side) const;

private:
    std::vector<std::pair<Tensor, Tensor>> results_;  // each copy, and the caller's tensor
};

}  // namespace dnnl::routes
