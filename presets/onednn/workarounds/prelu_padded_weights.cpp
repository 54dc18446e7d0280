// A PReLU gets padded weights wrong, unless it broadcasts them. Tensors of one layout are seen as
// rows of blocks, padding included, since zeros give zeros. Others are copied to channels-last.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::prelu_padded_weights {

bool strikes(const Operation &op) {
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    return weights.is_known_strided() && weights.is_padded() && weights.dims == op.src().dims;
}

bool has_one_layout(const Operation &op) {
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    return std::all_of(op.tensors.begin(), op.tensors.end(), [&](const auto &entry) {
        const Layout &each = entry.second.layout;
        return !each.is_irregular() && each.padded_dims == weights.padded_dims
               && each.strides == weights.strides && is_walked_alike(each, weights);
    });
}

void reroute(Route &route, Operation op) {
    if (!has_one_layout(op)) {
        const auto plain = [](int, const Layout &layout) { return unblocked(layout); };
        return add_on_copies(route, op, changes_of(op, plain));
    }
    dnnl_dim_t elements = 1;
    for (const dnnl_dim_t size : op.src().padded_dims) elements *= size;
    const Dims rows{elements / op.src().block, op.src().block};
    for (auto &[key, tensor] : op.tensors) tensor = tensor.reshaped(rows, {});
    route.add(op);
}

const Workaround entry("miscomputes padded weights", {{dnnl_prelu}, "jit"}, strikes, reroute);

}  // namespace dnnl::workarounds::prelu_padded_weights
