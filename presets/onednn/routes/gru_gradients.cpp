#include "gru_gradients.hpp"

#include "copies.hpp"
#include "elementwise.hpp"
#include "rnn_matrices.hpp"

namespace dnnl::routes {
namespace {

// The state after each step, with the directions side by side.
Tensor all_states(Route &route, const Operation &op, const RnnMatrices &rnn) {
    const Tensor &result = op.tensors.at(DNNL_ARG_DST_LAYER);
    if (op.direction != dnnl_bidirectional_sum)
        return converted(route, result, {result.layout.dims, memory::data_type::f32, Dims()});
    Operation forward(dnnl_rnn, op.engine, {});
    forward.algorithm = op.algorithm;
    forward.direction = dnnl_bidirectional_concat;
    for (const auto &[key, tensor] : rnn.tensors)
        if (key <= DNNL_ARG_BIAS)
            forward.tensors.emplace(
                key, is_weights(key) ? route.temporary(guards::row_major(tensor.layout)) : tensor);
    for (const int key : {DNNL_ARG_WEIGHTS_LAYER, DNNL_ARG_WEIGHTS_ITER})
        copy(route, rnn.tensors.at(key), forward.tensors.at(key));
    const Tensor states = rnn.temporary(route, 2 * rnn.hidden);
    forward.tensors.emplace(DNNL_ARG_DST_LAYER, states);
    route.add(forward);
    return states;
}

// One direction of the layer. Its buffers hold values at first, and then their gradients.
struct GruPass {
    RnnMatrices rnn;
    bool is_lbr;        // linear before reset
    Tensor states;      // of both directions
    Tensor previous;    // the state before each step
    Tensor gates;       // update and reset
    Tensor candidates;  // for the next state
    Tensor carried;     // reset * previous, or with `is_lbr` what the reset gate multiplies
    Tensor running;     // the gradient of the state at one step
    Tensor spare;       // for one step
    Matrix::Size side = 0;
};

// One run of a pass.
class GruRun {
public:
    using Size = Matrix::Size;

    GruRun(const GruPass &pass, const Frame &frame) : pass_(pass), rnn_(pass.rnn), frame_(frame) {}

    // These two leave the arguments of the activations.
    void find_gates() const;
    void find_candidates() const;

    void go_back_in_time() const;
    void find_other_gradients() const;

private:
    Matrix whole(const Tensor &tensor) const { return rnn_.whole(frame_, tensor); }
    Matrix whole(int key) const { return rnn_.whole(frame_, key); }
    Matrix state(int key) const { return rnn_.state(frame_, key, 0, pass_.side); }
    Matrix weights(int key) const { return rnn_.weights(frame_, key, 0, pass_.side); }
    Matrix bias(int key) const { return rnn_.bias(frame_, key, 0, pass_.side); }
    Matrix step(const Matrix &all, Size turn) const { return rnn_.step(all, pass_.side, turn); }

    // Of weights or a bias. Only the bias of an LBR cell has the last part.
    Matrix of_gates(const Matrix &all) const { return all.some_columns(0, 2 * width_); }
    Matrix of_candidates(const Matrix &all) const { return all.some_columns(2 * width_, width_); }
    Matrix of_carried(const Matrix &all) const { return all.some_columns(3 * width_, width_); }

    void undo_update(Size turn) const;
    void undo_reset(Size turn) const;

    const GruPass &pass_;
    const RnnMatrices &rnn_;
    const Frame &frame_;
    const Size width_ = rnn_.hidden;
    const Matrix source_ = whole(DNNL_ARG_SRC_LAYER), previous_ = whole(pass_.previous);
    const Matrix gates_ = whole(pass_.gates), candidates_ = whole(pass_.candidates);
    const Matrix carried_ = whole(pass_.carried), running_ = whole(pass_.running);
    const Matrix layer_weights_ = weights(DNNL_ARG_WEIGHTS_LAYER);
    const Matrix state_weights_ = weights(DNNL_ARG_WEIGHTS_ITER);
};

void GruRun::find_gates() const {
    const Matrix states = whole(pass_.states).some_columns(pass_.side * width_, width_);
    for (Size turn = 0; turn < rnn_.steps; ++turn)
        assign(turn ? step(states, turn - 1) : state(DNNL_ARG_SRC_ITER), step(previous_, turn));
    assign(of_gates(bias(DNNL_ARG_BIAS)), gates_);
    add_product(source_, of_gates(layer_weights_), gates_);
    add_product(previous_, of_gates(state_weights_), gates_);
}

void GruRun::find_candidates() const {
    if (pass_.is_lbr) {
        assign(of_carried(bias(DNNL_ARG_BIAS)), carried_);
        add_product(previous_, of_candidates(state_weights_), carried_);
    }
    const float *const offsets = of_candidates(bias(DNNL_ARG_BIAS)).data;
    for (Size row = 0; row < gates_.rows; ++row) {
        const float *const reset = gates_[row] + width_, *const before = previous_[row];
        float *const candidate = candidates_[row], *const carried = carried_[row];
        if (pass_.is_lbr) {
            for (Size i = 0; i < width_; ++i) candidate[i] = offsets[i] + reset[i] * carried[i];
        } else {
            std::copy_n(offsets, width_, candidate);
            for (Size i = 0; i < width_; ++i) carried[i] = reset[i] * before[i];
        }
    }
    if (!pass_.is_lbr) add_product(carried_, of_candidates(state_weights_), candidates_);
    add_product(source_, of_candidates(layer_weights_), candidates_);
}

// The next state is kept * previous + (1 - kept) * candidate, with kept = (1 - attention) * update.
void GruRun::undo_update(Size turn) const {
    const bool attends = rnn_.tensors.count(DNNL_ARG_AUGRU_ATTENTION);
    const float *const attention =
        attends ? step(whole(DNNL_ARG_AUGRU_ATTENTION), turn).data : nullptr;
    float *const attention_gradient =
        attends ? step(whole(DNNL_ARG_DIFF_AUGRU_ATTENTION), turn).data : nullptr;
    const Matrix from_above = step(rnn_.result_gradient(frame_, pass_.side), turn);
    const Matrix gates = step(gates_, turn), candidates = step(candidates_, turn);
    const Matrix previous = step(previous_, turn);
    for (Size row = 0; row < rnn_.batch; ++row) {
        const float inattention = attends ? 1 - attention[row] : 1;
        const float *const above = from_above[row], *const before = previous[row];
        float *const updates = gates[row], *const news = candidates[row];
        float *const running = running_[row], total = 0;
        for (Size i = 0; i < width_; ++i) {
            const float gradient = running[i] + above[i], update = updates[i], candidate = news[i];
            const float kept = inattention * update, swing = gradient * (before[i] - candidate);
            total -= swing * update;
            updates[i] = swing * kept * (1 - update);
            news[i] = gradient * (1 - kept) * (1 - candidate * candidate);
            running[i] = gradient * kept;
        }
        if (attends) attention_gradient[row] = total;
    }
}

void GruRun::undo_reset(Size turn) const {
    const Matrix weights = of_candidates(state_weights_).transposed();
    const Matrix resets = step(gates_, turn).some_columns(width_, width_);
    const Matrix candidates = step(candidates_, turn), spare = whole(pass_.spare);
    // The reset gate multiplies `factors`, and `products` has the gradient of the result.
    const Matrix factors = step(pass_.is_lbr ? carried_ : previous_, turn);
    const Matrix products = pass_.is_lbr ? candidates : spare;
    if (!pass_.is_lbr) multiply(candidates, weights, spare);
    for (Size row = 0; row < rnn_.batch; ++row) {
        const float *const product = products[row];
        float *const reset = resets[row], *const factor = factors[row];
        float *const running = running_[row];
        for (Size i = 0; i < width_; ++i) {
            const float factor_gradient = product[i] * reset[i];
            reset[i] = factor_gradient * factor[i] * (1 - reset[i]);
            if (pass_.is_lbr) factor[i] = factor_gradient;
            else running[i] += factor_gradient;
        }
    }
    if (pass_.is_lbr) add_product(factors, weights, running_);
}

void GruRun::go_back_in_time() const {
    assign(state(DNNL_ARG_DIFF_DST_ITER), running_);
    for (Size turn = rnn_.steps; turn-- > 0;) {
        undo_update(turn);
        undo_reset(turn);
        add_product(step(gates_, turn), of_gates(state_weights_).transposed(), running_);
    }
    if (const Matrix first = state(DNNL_ARG_DIFF_SRC_ITER); first.data) assign(running_, first);
}

void GruRun::find_other_gradients() const {
    const Matrix of_source = whole(DNNL_ARG_DIFF_SRC_LAYER), of_bias = bias(DNNL_ARG_DIFF_BIAS);
    multiply(gates_, of_gates(layer_weights_).transposed(), of_source, /*adds=*/pass_.side == 1);
    add_product(candidates_, of_candidates(layer_weights_).transposed(), of_source);

    const Matrix of_layer = weights(DNNL_ARG_DIFF_WEIGHTS_LAYER);
    add_product(source_.transposed(), gates_, of_gates(of_layer));
    add_product(source_.transposed(), candidates_, of_candidates(of_layer));

    const Matrix of_state = weights(DNNL_ARG_DIFF_WEIGHTS_ITER);
    add_product(previous_.transposed(), gates_, of_gates(of_state));
    if (pass_.is_lbr) add_product(previous_.transposed(), carried_, of_candidates(of_state));
    else add_product(carried_.transposed(), candidates_, of_candidates(of_state));

    add_column_sums(gates_, of_gates(of_bias).data);
    add_column_sums(candidates_, of_candidates(of_bias).data);
    if (pass_.is_lbr) add_column_sums(carried_, of_carried(of_bias).data);
}

}  // namespace

void add_gru_gradients(Route &route, Operation op) {
    const RnnMatrices rnn(route, op);
    const memory::desc one_step({rnn.batch, rnn.hidden}, memory::data_type::f32, Dims());
    GruPass pass{rnn,
                 op.algorithm == dnnl_lbr_gru || op.algorithm == dnnl_lbr_augru,
                 all_states(route, op, rnn),
                 rnn.temporary(route, rnn.hidden),
                 rnn.temporary(route, 2 * rnn.hidden),
                 rnn.temporary(route, rnn.hidden),
                 rnn.temporary(route, rnn.hidden),
                 route.temporary(one_step),
                 route.temporary(one_step)};
    const auto add = [&](void (GruRun::*part)() const) {
        route.add_code([pass, part](const Frame &frame) { (GruRun(pass, frame).*part)(); });
    };
    for (; pass.side < rnn.sides; ++pass.side) {
        add(&GruRun::find_gates);
        apply_post_ops(route, pass.gates, {PostOp::eltwise(dnnl_eltwise_logistic, 0)}, pass.gates);
        add(&GruRun::find_candidates);
        apply_post_ops(route, pass.candidates, {PostOp::eltwise(dnnl_eltwise_tanh, 0)},
                       pass.candidates);
        add(&GruRun::go_back_in_time);
        add(&GruRun::find_other_gradients);
    }
    rnn.finish(route);
}

}  // namespace dnnl::routes
