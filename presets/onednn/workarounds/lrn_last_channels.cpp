// A backward LRN is off by some percent when 16-bit channels end in part of a second vector. The
// forward pass is repeated in f32, and the backward one follows in f32.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::lrn_last_channels {

bool strikes(const Operation &op) {
    const Layout &src = op.src();
    return op.is_backward() && bits_of(src.type) == 16 && src.dims[1] > 16 && src.dims[1] % 16 != 0;
}

void reroute(Route &route, Operation op) {
    const memory::desc wide = in_type(op.src(), dnnl_f32);
    Operation forward = op;
    forward.prop_kind = dnnl_forward_training;
    forward.tensors = {{DNNL_ARG_SRC, converted(route, op.tensors.at(DNNL_ARG_SRC), wide)},
                       {DNNL_ARG_DST, route.temporary(wide)}};
    if (!forward.describe()) throw NoImplementation();
    forward.tensors.emplace(DNNL_ARG_WORKSPACE, route.temporary(forward.pd.workspace_desc()));
    route.add(forward);
    for (const int key : {DNNL_ARG_SRC, DNNL_ARG_WORKSPACE})
        op.tensors.at(key) = forward.tensors.at(key);
    add_in_f32(route, op);
}

const Workaround entry("miscomputes the last channels of 16-bit data", {{dnnl_lrn}, "jit"}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::lrn_last_channels
