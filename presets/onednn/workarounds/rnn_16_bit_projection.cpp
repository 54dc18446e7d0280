// The backward pass of an LSTM with a projection accepts 16-bit data, and fails as it runs. Both
// passes are done in f32.
// Releases: >=3.2
#include "../routes/choosing.hpp"
#include "common.hpp"

namespace dnnl::workarounds::rnn_16_bit_projection {

bool strikes(const Operation &op) {
    return op.is_backward() && op.has(DNNL_ARG_WEIGHTS_PROJECTION) && op.src().type != dnnl_f32;
}

void reroute(Route &route, Operation op) {
    constexpr auto f32 = memory::data_type::f32;
    Operation forward = forward_pass_of(op);
    forward.tensors.erase(DNNL_ARG_WORKSPACE);
    for (auto &[key, tensor] : forward.tensors) {
        Tensor &shared = op.tensors.at(key);
        const Dims dims = shared.layout.dims;
        const memory::desc plain(dims, f32, Dims());
        tensor = forward.writes(key) ? route.temporary(plain) : converted(route, shared, plain);
        const auto transposed =
            dims.size() == 5 ? memory::format_tag::ldgoi : memory::format_tag::ldoi;
        const bool is_matrix = is_weights(key) && key != DNNL_ARG_WEIGHTS_PEEPHOLE;
        shared = is_matrix ? converted(route, shared, {dims, f32, transposed}) : tensor;
    }
    if (!forward.describe()) throw NoImplementation();
    const Tensor workspace = route.temporary(forward.pd.workspace_desc());
    forward.tensors.emplace(DNNL_ARG_WORKSPACE, workspace);
    op.tensors.at(DNNL_ARG_WORKSPACE) = workspace;
    route.add(forward);
    route.add(op);
}

const Workaround entry("has a projection only in f32", {{dnnl_rnn}, "ref"}, strikes, reroute);

}  // namespace dnnl::workarounds::rnn_16_bit_projection
