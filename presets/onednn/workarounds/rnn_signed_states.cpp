// Without AMX, an LSTM accepts s8 data and then turns each negative state into 0. It runs on u8
// data that is shifted by 128.
// Releases: >=3.2
#include "../guards/origins.hpp"
#include "common.hpp"

namespace dnnl::workarounds::rnn_signed_states {

constexpr float shift = 128;

bool strikes(const Operation &op) { return op.src().type == dnnl_s8; }

void reroute(Route &route, Operation op) {
    float scale = 1, no_shift = 0;
    op.attr = guards::with_user_scratchpad(op.attr);  // a copy
    op.attr.get_rnn_data_qparams(scale, no_shift);
    op.attr.set_rnn_data_qparams(scale, shift);

    std::vector<std::pair<Tensor, Tensor>> results;
    for (auto &[key, tensor] : op.tensors) {
        if (is_weights(key) || tensor.layout.type != dnnl_s8) continue;
        const Tensor given = tensor;
        tensor = route.temporary({given.layout.dims, memory::data_type::u8, Dims()});
        if (op.writes(key)) results.emplace_back(tensor, given);
        else apply_post_ops(route, given, {PostOp::eltwise(dnnl_eltwise_linear, 1, shift)}, tensor);
    }
    // Before AVX-512, weights are packed in another way for u8 data.
    if (!op.describe())
        throw bindweed::refusal(
            "without AMX, oneDNN turns each negative state of an s8 RNN into 0; describe the data "
            "as u8, add 128 to it, and pass a shift of 128 to set_rnn_data_qparams()");
    route.add(op);
    for (const auto &[result, given] : results)
        apply_post_ops(route, result, {PostOp::eltwise(dnnl_eltwise_linear, 1, -shift)}, given);
}

const Workaround entry("cuts off negative s8 states", {{dnnl_rnn}, "ref"}, strikes, reroute);

}  // namespace dnnl::workarounds::rnn_signed_states
