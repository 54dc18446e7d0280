// An RNN reads the attention as row-major. From left to right, its backward pass also takes the
// source for time-major if the destination is. They are copied.
// Releases: >=3.2
#include "rnn.hpp"

namespace dnnl::workarounds::rnn_layouts {

Changes changes(const Operation &op) {
    return changes_of(op, [&](int key, const Layout &layout) -> std::optional<memory::desc> {
        const bool follows_dst = op.is_backward() && key == DNNL_ARG_SRC_LAYER
                                 && is_left_to_right(op) && is_one_matrix(op.dst())
                                 && !is_one_matrix(layout);
        if (key == DNNL_ARG_AUGRU_ATTENTION || follows_dst) return row_major(layout);
        return as_it_is;
    });
}

const Workaround entry("misreads the order of a tensor", {{dnnl_rnn}}, OnCopies<changes>::strikes,
                       OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::rnn_layouts
