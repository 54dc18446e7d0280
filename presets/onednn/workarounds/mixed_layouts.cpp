// These kernels walk all their data with the offsets of one tensor, yet accept tensors whose
// layouts differ. The others are copied to the layout of the first.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::mixed_layouts {

bool has_one_walk(const Operation &op) {
    if (op.kind == dnnl_binary) return bits_of(op.dst().type) == 8;
    return op.kind == dnnl_layer_normalization || op.is_backward();
}

Changes changes(const Operation &op) {
    const Layout *first = nullptr;
    if (!has_one_walk(op)) return {};
    return changes_of(op, [&](int key, const Layout &layout) -> std::optional<memory::desc> {
        if (key != DNNL_ARG_SRC && key != DNNL_ARG_DST && key != DNNL_ARG_DIFF_SRC
            && key != DNNL_ARG_DIFF_DST)
            return as_it_is;
        if (!first) first = &layout;
        if (layout.dims != first->dims || is_walked_alike(layout, *first)) return as_it_is;
        return in_type(*first, layout.type);
    });
}

const Workaround entry("needs one layout for all its data",
                       {{dnnl_binary, dnnl_layer_normalization, dnnl_lrn, dnnl_prelu,
                         dnnl_softmax}},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::mixed_layouts
