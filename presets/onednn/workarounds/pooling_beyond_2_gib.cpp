// The int8 pooling puts the size of one slice of its source into a 32-bit instruction. For a larger
// one it cannot be generated, so the descriptor moves on to the reference kernel. Where that is
// possible, the fast kernel then runs on bands of rows in its place.
// Releases: >=3.11
#include "../routes/bands.hpp"
#include "common.hpp"

namespace dnnl::workarounds::pooling_beyond_2_gib {

std::size_t dim_of_rows(const Operation &op) { return op.src().dims.size() == 5 ? 3 : 2; }

dnnl_dim_t bytes_of_slice(const Operation &op) {
    const Dims &dims = op.src().dims;
    dnnl_dim_t bytes = dims[1] * bits_of(op.src().type) / 8;
    for (std::size_t dim = dim_of_rows(op); dim < dims.size(); ++dim) bytes *= dims[dim];
    return bytes;
}

// Bands of about 1 GiB leave room for the rows that their windows share.
dnnl_dim_t count_bands(const Operation &op) { return (bytes_of_slice(op) >> 30) + 1; }

bool can_be_cut(const Operation &op) {
    const std::size_t dim = dim_of_rows(op), side = dim - 2;
    const dnnl_dim_t window = op.window[side] * (op.dilations[side] + 1);
    return op.operands().empty() && op.dst().dims[dim] >= 2 * count_bands(op)
           && window <= op.src().dims[dim] / count_bands(op) / 4;
}

bool is_too_large(const Operation &op) { return bytes_of_slice(op) > INT32_MAX; }

bool is_faster_in_bands(const Operation &op) {
    return is_too_large(op) && is_integer(op.src().type) && op.prop_kind == dnnl_forward_inference
           && op.src().is_plain() && op.src().strides[1] == 1 && op.dst().is_plain()
           && can_be_cut(op);
}

void reroute(Route &route, Operation op) {
    // A pooling's padding is smaller than its window, so each band has some data.
    for (dnnl_dim_t index = 0; index < count_bands(op); ++index)
        route.add(band_of(op, dim_of_rows(op), index, count_bands(op)).value());
}

constexpr const char *fault = "cannot address an image of this size";
const Workaround whole(fault, {{dnnl_pooling}, "jit_int"}, is_too_large, Workaround::next_kernel);
const Workaround in_bands(fault, {{dnnl_pooling}, "ref"}, is_faster_in_bands, reroute);

}  // namespace dnnl::workarounds::pooling_beyond_2_gib
