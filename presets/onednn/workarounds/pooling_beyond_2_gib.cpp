// The int8 pooling puts the size of one slice of its source into a 32-bit instruction. For a larger
// one it cannot be generated. The next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::pooling_beyond_2_gib {

bool strikes(const Operation &op) {
    const Dims &dims = op.src().dims;
    const bool is_volume = dims.size() == 5;
    const dnnl_dim_t slice = op.src().elements() / std::max<dnnl_dim_t>(1, dims[0])
                             / std::max<dnnl_dim_t>(1, is_volume ? dims[2] : 1);
    return slice * bits_of(op.src().type) / 8 > INT32_MAX;
}

const Workaround entry("cannot address an image of this size", {{dnnl_pooling}, "jit_int"}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::pooling_beyond_2_gib
