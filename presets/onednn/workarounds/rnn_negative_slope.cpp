// The backward pass of a vanilla RNN tells the side of a ReLU's kink from its result, which is
// positive on both sides if the slope is negative. Both passes are done with matrix products.
// Releases: >=3.2
#include "../routes/rnn_matrices.hpp"
#include "common.hpp"

namespace dnnl::workarounds::rnn_negative_slope {

using Size = Matrix::Size;

bool strikes(const Operation &op) {
    return op.is_backward() && op.activation == dnnl_eltwise_relu && op.alpha < 0;
}

// The layers of one direction at a time.
struct Stack {
    void forward(const Frame &frame, Size layer, Size side) const;
    void backward(const Frame &frame, Size layer, Size side) const;

    Matrix source(const Frame &frame, Size layer) const {
        return layer ? rnn.whole(frame, results[layer - 1]) : rnn.whole(frame, DNNL_ARG_SRC_LAYER);
    }
    Matrix previous(const Frame &frame, Size layer, Size side, Size turn) const {
        return turn ? rnn.step(rnn.whole(frame, results[layer]), side, turn - 1)
                    : rnn.state(frame, DNNL_ARG_SRC_ITER, layer, side);
    }

    RnnMatrices rnn;
    float slope;
    Tensor passed_down;                // the gradient of a layer's result
    Tensor running;                    // the gradient of the state at one step
    std::vector<Tensor> sums = {};     // before the ReLU, and later their gradients; by layer
    std::vector<Tensor> results = {};  // by layer
};

void Stack::forward(const Frame &frame, Size layer, Size side) const {
    const Matrix all = rnn.whole(frame, sums[layer]);
    assign(rnn.bias(frame, DNNL_ARG_BIAS, layer, side), all);
    add_product(source(frame, layer), rnn.weights(frame, DNNL_ARG_WEIGHTS_LAYER, layer, side), all);
    for (Size turn = 0; turn < rnn.steps; ++turn) {
        const Matrix sum = rnn.step(all, side, turn);
        if (const Matrix before = previous(frame, layer, side, turn); before.data)
            add_product(before, rnn.weights(frame, DNNL_ARG_WEIGHTS_ITER, layer, side), sum);
        std::transform(sum[0], sum[sum.rows],
                       rnn.step(rnn.whole(frame, results[layer]), side, turn).data,
                       [factor = slope](float each) { return std::max(each, each * factor); });
    }
}

void Stack::backward(const Frame &frame, Size layer, Size side) const {
    const auto weights = [&](int key) { return rnn.weights(frame, key, layer, side); };
    const Matrix all = rnn.whole(frame, sums[layer]), down = rnn.whole(frame, passed_down);
    const Matrix from_above = layer + 1 == rnn.layers ? rnn.result_gradient(frame, side) : down;
    const Matrix from_later = rnn.whole(frame, running);
    const float slopes[] = {slope, 1};
    assign(rnn.state(frame, DNNL_ARG_DIFF_DST_ITER, layer, side), from_later);
    for (Size turn = rnn.steps; turn-- > 0;) {
        const Matrix sum = rnn.step(all, side, turn), above = rnn.step(from_above, side, turn);
        for (Size row = 0; row < rnn.batch; ++row)
            for (Size i = 0; i < rnn.hidden; ++i)
                sum[row][i] = (above[row][i] + from_later[row][i]) * slopes[sum[row][i] > 0];
        const Matrix before = previous(frame, layer, side, turn);
        if (!before.data) continue;
        add_product(before.transposed(), sum, weights(DNNL_ARG_DIFF_WEIGHTS_ITER));
        multiply(sum, weights(DNNL_ARG_WEIGHTS_ITER).transposed(),
                 turn ? from_later : rnn.state(frame, DNNL_ARG_DIFF_SRC_ITER, layer, side));
    }
    add_product(source(frame, layer).transposed(), all, weights(DNNL_ARG_DIFF_WEIGHTS_LAYER));
    add_column_sums(all, rnn.bias(frame, DNNL_ARG_DIFF_BIAS, layer, side).data);
    multiply(all, weights(DNNL_ARG_WEIGHTS_LAYER).transposed(),
             layer ? down : rnn.whole(frame, DNNL_ARG_DIFF_SRC_LAYER),
             /*adds=*/layer == 0 && side == 1);
}

void reroute(Route &route, Operation op) {
    const RnnMatrices rnn(route, op);
    Stack stack{rnn, op.alpha, rnn.temporary(route, rnn.hidden),
                route.temporary({{rnn.batch, rnn.hidden}, memory::data_type::f32, Dims()})};
    for (Size layer = 0; layer < rnn.layers; ++layer) {
        stack.sums.push_back(rnn.temporary(route, rnn.hidden));
        stack.results.push_back(rnn.temporary(route, rnn.hidden));
    }
    route.add_code([stack](const Frame &frame) {
        for (Size side = 0; side < stack.rnn.sides; ++side) {
            for (Size layer = 0; layer < stack.rnn.layers; ++layer)
                stack.forward(frame, layer, side);
            for (Size layer = stack.rnn.layers; layer-- > 0;) stack.backward(frame, layer, side);
        }
    });
    rnn.finish(route);
}

const Workaround entry("miscomputes the gradient of a negative slope", {{dnnl_rnn}}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::rnn_negative_slope
