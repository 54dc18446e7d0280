// From one pixel to one pixel, a resampling cannot tell channels-first from channels-last, and
// mixes the two. It is only a copy, so a reorder does it.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::resampling_one_pixel {

bool strikes(const Operation &op) {
    return !op.is_backward() && op.src().is_plain() && is_one_pixel(op.src())
           && is_one_pixel(op.dst());
}

const Workaround entry("misjudges an image of one pixel", {{dnnl_resampling}, "jit"}, strikes,
                       unfuse_reorder);

}  // namespace dnnl::workarounds::resampling_one_pixel
