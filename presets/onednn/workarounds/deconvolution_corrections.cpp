// The strided int8 deconvolution corrects its sums for a source that is signed or has a zero point.
// In a row that is no multiple of the stride it writes corrections past their place, over those of
// another thread. For a signed source it gives each pixel those of one in the middle, which in a
// short row may be at an edge. The next kernel runs.
// Releases: >=3.13
#include "deconvolution.hpp"

namespace dnnl::workarounds::deconvolution_corrections {

bool has_edge_in_middle(const Operation &op) {
    const dnnl_dim_t width = op.dst().dims.back(), stride = op.strides.back();
    const dnnl_dim_t middle = width / stride / 2 * stride;
    for (dnnl_dim_t pixel = middle; pixel < middle + stride; ++pixel)
        if (taps_at(op, op.strides.size() - 1, pixel).outside) return true;
    return false;
}

bool strikes(const Operation &op) {
    const bool is_signed = op.src().type == dnnl_s8;
    if (op.is_backward() || !(is_signed || op.zero_points_of(DNNL_ARG_SRC))) return false;
    return op.dst().dims.back() % op.strides.back() || (is_signed && has_edge_in_middle(op));
}

const Workaround entry("miscorrects its sums for rows of this width",
                       {{dnnl_deconvolution}, "brgconv_strided"}, strikes, Workaround::next_kernel);

}  // namespace dnnl::workarounds::deconvolution_corrections
