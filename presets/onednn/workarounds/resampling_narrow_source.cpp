// A resampling takes the source's last stride for the distance between the pixels of both images,
// though that means nothing in an image that is one pixel wide. Where idle_strides.cpp finds no
// stride that fits both, the next kernel runs.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::resampling_narrow_source {

dnnl_dim_t pixel_stride(const Layout &image) {
    for (std::size_t dim = image.dims.size() - 1; dim >= 2; --dim)
        if (image.dims[dim] > 1) return image.strides[dim];
    return 0;
}

bool strikes(const Operation &op) {
    if (op.is_reference() || op.src().dims.back() != 1) return false;
    const memory::desc described = op.is_backward() ? op.pd.diff_src_desc(0) : op.pd.src_desc(0);
    return pixel_stride(op.dst()) != described.get_strides().back();
}

const Workaround entry("misjudges an image that is one pixel wide", {{dnnl_resampling}}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::resampling_narrow_source
