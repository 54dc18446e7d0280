// A backward LRN is off by some percent when the channels end in part of a second vector, if the
// data has 16 bits or the window is wider than 5. Both passes run on copies with more channels,
// which are zero.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::lrn_last_channels {

bool strikes(const Operation &op) {
    const Layout &src = op.src();
    return op.is_backward() && op.algorithm == dnnl_lrn_across_channels && src.dims[1] > 16
           && src.dims[1] % 16 != 0 && (bits_of(src.type) == 16 || op.size > 6);
}

void reroute(Route &route, Operation op) {
    Layout wide = op.src();
    wide.dims[1] += 16 - wide.dims[1] % 16;
    const memory::desc md = channels_last(wide);
    const auto real_part = [&](const Tensor &padded) {
        return padded.reshaped(op.src().dims, padded.layout.strides);
    };
    const auto padded_copy = [&](int key) {
        const Tensor made = route.temporary(md);
        fill_with_zeros(route, made);
        copy(route, op.tensors.at(key), real_part(made));
        return made;
    };
    const Tensor src = padded_copy(DNNL_ARG_SRC), result = route.temporary(md);
    Operation forward = op, backward = op;
    forward.prop_kind = dnnl_forward_training;
    forward.tensors = {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, result}};
    if (!forward.describe()) throw NoImplementation();
    const Tensor workspace = route.temporary(forward.pd.workspace_desc());
    forward.tensors.emplace(DNNL_ARG_WORKSPACE, workspace);
    route.add(forward);
    backward.tensors = {{DNNL_ARG_SRC, src},
                        {DNNL_ARG_DIFF_DST, padded_copy(DNNL_ARG_DIFF_DST)},
                        {DNNL_ARG_DIFF_SRC, result},
                        {DNNL_ARG_WORKSPACE, workspace}};
    route.add(backward);
    copy(route, real_part(result), op.tensors.at(DNNL_ARG_DIFF_SRC));
}

const Workaround entry("miscomputes the last channels", {{dnnl_lrn}, "lrn_jit"}, strikes, reroute);

}  // namespace dnnl::workarounds::lrn_last_channels
