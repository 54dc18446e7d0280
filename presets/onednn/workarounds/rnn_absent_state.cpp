// Without an initial state, the backward pass of an LSTM or a vanilla RNN pairs each step with its
// own result, not that of the step before, in the gradient of the last layer's iteration weights.
// It is given a state of zeros.
// Releases: >=3.2
#include "rnn.hpp"

namespace dnnl::workarounds::rnn_absent_state {

bool strikes(const Operation &op) {
    return (op.algorithm == dnnl_vanilla_lstm || op.algorithm == dnnl_vanilla_rnn)
           && op.is_backward() && !op.has(DNNL_ARG_SRC_ITER) && is_left_to_right(op)
           && is_one_matrix(op.dst());
}

void reroute(Route &route, Operation op) {
    const Dims weights = op[DNNL_ARG_WEIGHTS_ITER].dims;
    const auto add = [&](int key, int gradient_key, dnnl_dim_t width, dnnl_data_type_t type) {
        const Dims dims{weights[0], weights[1], op.src().dims[1], width};
        op.tensors.emplace(key, route.temporary({dims, memory::data_type(type), Dims()}));
        op.tensors.emplace(gradient_key, route.temporary({dims, memory::data_type::f32, Dims()}));
        fill_with_zeros(route, op.tensors.at(key));
    };
    add(DNNL_ARG_SRC_ITER, DNNL_ARG_DIFF_SRC_ITER, weights[2], op.src().type);
    if (op.algorithm == dnnl_vanilla_lstm)
        add(DNNL_ARG_SRC_ITER_C, DNNL_ARG_DIFF_SRC_ITER_C, weights[4], dnnl_f32);
    route.add(op);
}

const Workaround entry("miscomputes a gradient without an initial state", {{dnnl_rnn}, "ref"},
                       strikes, reroute);

}  // namespace dnnl::workarounds::rnn_absent_state
