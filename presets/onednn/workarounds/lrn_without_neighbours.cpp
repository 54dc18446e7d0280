// The AVX-512 LRN crashes in training if its window has no channel but the middle one.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::lrn_without_neighbours {

bool strikes(const Operation &op) {
    return op.algorithm == dnnl_lrn_across_channels && op.size < 3
           && op.prop_kind != dnnl_forward_inference;
}

const Workaround entry("crashes on a local size below 3", {{dnnl_lrn}, "jit"}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::lrn_without_neighbours
