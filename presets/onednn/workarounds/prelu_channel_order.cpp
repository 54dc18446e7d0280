// The fast PReLU with a weight for each channel takes data for row-major if the channels come
// before the first spatial dimension, wherever the others are. Such data is copied.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::prelu_channel_order {

Changes changes(const Operation &op) {
    const Layout &src = op.src();
    if (!src.is_plain() || is_row_major(src) || src.strides[1] == 1
        || src.dims == op[DNNL_ARG_WEIGHTS].dims)
        return {};
    return changes_of(op, [](int, const Layout &layout) { return row_major(layout); });
}

const Workaround entry("misreads the order of the dimensions", {{dnnl_prelu}, "jit"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::prelu_channel_order
