// The reorder that packs int8 weights for an RNN transposes ldgoi only as it quantizes, so it
// misreads a source that is s8 already. That is copied to ldigo.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::rnn_transposed_int8_weights {

Changes changes(const Operation &op) {
    if (op.src().type != dnnl_s8 || is_row_major(op.src())) return {};
    return {{DNNL_ARG_SRC, row_major(op.src())}};
}

const Workaround entry("misreads transposed weights", {{dnnl_reorder}, "rnn_weights_reorder_s8"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::rnn_transposed_int8_weights
