// The fast resampling keeps the offsets within a source image in 32 bits. For a larger image the
// next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::resampling_beyond_4_gib {

bool strikes(const Operation &op) {
    const Layout &src = op.src();
    dnnl_dim_t span = src.strides.back();
    for (std::size_t dim = 2; dim < src.dims.size(); ++dim) span *= src.dims[dim];
    return span * bits_of(src.type) / 8 > INT32_MAX;
}

const Workaround entry("cannot address an image of this size", {{dnnl_resampling}, "jit"}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::resampling_beyond_4_gib
