// The brgemm LSTM accepts a projection of 16-bit data, for which it has no code. It is done in f32.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::rnn_brgemm_projection {

Changes changes(const Operation &op) {
    if (!op.has(DNNL_ARG_WEIGHTS_PROJECTION) || bits_of(op.src().type) != 16) return {};
    return changes_of(op, [](int, const Layout &each) {
        return std::optional(memory::desc(each.dims, memory::data_type::f32, Dims()));
    });
}

const Workaround entry("miscomputes a projection of 16-bit data", {{dnnl_rnn}, "brgemm"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::rnn_brgemm_projection
