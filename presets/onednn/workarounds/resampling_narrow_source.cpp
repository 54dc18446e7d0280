// A resampling takes the source's last stride for the distance between the pixels of both images,
// though that means nothing in an image that is one pixel wide. Where idle_strides.cpp could not
// make it fit, as when the destination's layout is left open, the next kernel runs.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::resampling_narrow_source {

bool strikes(const Operation &op) {
    const Layout &dst = op.dst();
    if (op.is_reference() || op.src().dims.back() != 1 || !dst.is_plain()) return false;
    const memory::desc described = op.is_backward() ? op.pd.diff_src_desc(0) : op.pd.src_desc(0);
    for (std::size_t dim = dst.dims.size() - 1; dim >= 2; --dim)
        if (dst.dims[dim] > 1) return dst.strides[dim] != described.get_strides().back();
    return false;
}

const Workaround entry("misjudges an image that is one pixel wide", {{dnnl_resampling}}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::resampling_narrow_source
