// Questions that the workarounds for RNNs share.
#pragma once

#include "common.hpp"

namespace dnnl::workarounds {

inline bool is_left_to_right(const Operation &op) {
    return op.direction == dnnl_unidirectional_left2right;
}

// A GRU or an AUGRU that is not linear before reset.
inline bool resets_first(const Operation &op) {
    return op.algorithm == dnnl_vanilla_gru || op.algorithm == dnnl_vanilla_augru;
}

// Whether the samples of all steps are the rows of one matrix, so that oneDNN may take all steps in
// one product.
inline bool is_one_matrix(const Layout &sequence) {
    return sequence.strides[0] == sequence.strides[1] * sequence.dims[1];
}

}  // namespace dnnl::workarounds
