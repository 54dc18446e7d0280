// An RNN reads the attention as row-major. Its backward pass also takes the source for time-major
// if the destination is. They are copied.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::rnn_layouts {

Changes changes(const Operation &op) {
    return changes_of(op, [&](int key, const Layout &layout) -> std::optional<memory::desc> {
        const bool is_attention =
            key == DNNL_ARG_AUGRU_ATTENTION || key == DNNL_ARG_DIFF_AUGRU_ATTENTION;
        const bool follows_dst =
            op.is_backward() && key == DNNL_ARG_SRC_LAYER && is_row_major(op.dst());
        if (is_attention || follows_dst) return row_major(layout);
        return as_it_is;
    });
}

const Workaround entry("misreads the order of a tensor", {{dnnl_rnn}}, OnCopies<changes>::strikes,
                       OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::rnn_layouts
