// An int8 convolution corrects its sums for a source that is signed or has a zero point. The
// correction is undefined if, in some dimension, a dilation makes a window miss the source. The
// next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::convolution_empty_windows {

bool strikes(const Operation &op) {
    if (op.is_backward() || !(op.src().type == dnnl_s8 || op.zero_points_of(DNNL_ARG_SRC)))
        return false;
    const std::size_t rank = op.strides.size();
    for (std::size_t dim = 0; dim < rank; ++dim)
        if (op[DNNL_ARG_WEIGHTS].dims.end()[dim - rank] > 1
            && op.dilations[dim] >= op.src().dims[dim + 2])
            return true;
    return false;
}

const Workaround entry("miscomputes windows that have only padding", {{dnnl_convolution}, "brg"},
                       strikes, Workaround::next_kernel);

}  // namespace dnnl::workarounds::convolution_empty_windows
