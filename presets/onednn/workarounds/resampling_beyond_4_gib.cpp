// The fast resampling keeps the offsets within a source image in 32 bits. A larger image is seen as
// many, if it falls into equal bands that need nothing of each other. If not, the next kernel runs.
// Releases: >=3.11
#include <numeric>

#include "common.hpp"

namespace dnnl::workarounds::resampling_beyond_4_gib {

dnnl_dim_t span_of_image(const Layout &layout) {
    dnnl_dim_t span = layout.strides.back();
    for (std::size_t dim = 2; dim < layout.dims.size(); ++dim) span *= layout.dims[dim];
    return span;
}

bool is_too_large(const Operation &op) {
    return span_of_image(op.src()) * bits_of(op.src().type) / 8 > INT32_MAX;
}

// The outermost spatial dimension that is more than one pixel long.
std::size_t dim_to_cut(const Operation &op) {
    std::size_t dim = 2;
    while (dim + 1 < op.src().dims.size() && op.src().dims[dim] * op.dst().dims[dim] == 1) ++dim;
    return dim;
}

// Whether its images lie one after another, with `step` elements for each pixel.
bool is_row_of_images(const Layout &layout, dnnl_dim_t step) {
    if (!layout.is_known_strided() || layout.is_irregular()) return false;
    for (std::size_t dim = layout.dims.size(); dim-- > 2; step *= layout.dims[dim])
        if (layout.dims[dim] > 1 && layout.strides[dim] != step) return false;
    return true;
}

dnnl_dim_t count_bands(const Operation &op) {
    const Layout &src = op.src(), &dst = op.dst();
    const dnnl_dim_t step = src.strides.back();
    const bool lie_alike = is_row_of_images(src, step) && is_row_of_images(dst, step)
                           && is_walked_alike(src, dst) && !is_one_pixel(src);
    const bool minds_places = !op.operands().empty() || (!op.post_ops.empty() && dst.is_padded());
    const std::size_t dim = dim_to_cut(op);
    // Only a linear enlargement looks past the edge of a band.
    const bool overlap = op.algorithm == dnnl_resampling_linear && src.dims[dim] < dst.dims[dim];
    return lie_alike && !minds_places && !overlap ? std::gcd(src.dims[dim], dst.dims[dim]) : 1;
}

void reroute(Route &route, Operation op) {
    const dnnl_dim_t bands = count_bands(op), step = op.src().strides.back();
    const std::size_t dim = dim_to_cut(op);
    const dnnl_dim_t images = op.src().padded_dims[0] * op.src().padded_dims[1] / step * bands;
    for (auto &[key, tensor] : op.tensors) {
        Layout cut = tensor.layout;
        cut.dims[dim] /= bands;
        cut.dims[0] = step == 1 ? 1 : images;
        cut.dims[1] = step == 1 ? images : step;
        tensor = tensor.viewed(step == 1 ? row_major(cut) : channels_last(cut));
    }
    route.add(op);
}

bool strikes_bands(const Operation &op) { return is_too_large(op) && count_bands(op) > 1; }
bool strikes_whole(const Operation &op) { return is_too_large(op) && count_bands(op) == 1; }

constexpr const char *fault = "cannot address an image of this size";
const Workaround in_bands(fault, {{dnnl_resampling}, "jit"}, strikes_bands, reroute);
const Workaround whole(fault, {{dnnl_resampling}, "jit"}, strikes_whole, Workaround::next_kernel);

}  // namespace dnnl::workarounds::resampling_beyond_4_gib
