// If some weights are `any` and others are not, the brgemm kernel gives the former blocks before it
// declines. The reference kernel then accepts those, and fails to read them. They are copied.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::rnn_blocked_weights {

Changes changes(const Operation &op) {
    return changes_of(op, [&](int key, const Layout &layout) -> std::optional<memory::desc> {
        if (is_weights(key) && !layout.is_plain()) return row_major(layout);
        return as_it_is;
    });
}

const Workaround entry("cannot read blocked weights", {{dnnl_rnn}, "ref"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::rnn_blocked_weights
