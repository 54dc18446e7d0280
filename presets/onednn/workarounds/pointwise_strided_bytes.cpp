// Before AVX-512, a strided 1x1 convolution of int8 data gathers each pixel in whole vectors. With
// channels left over, it reads past the source and writes past its own buffer. The next kernel
// runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::pointwise_strided_bytes {

bool strikes(const Operation &op) {
    const dnnl_dim_t vector_bytes = op.uses("sse41") ? 8 : 16;
    return op.src().dims[1] % vector_bytes != 0 && op.strides != Dims(op.strides.size(), 1);
}

const Workaround entry("overruns its source", {{dnnl_convolution}, "jit_uni_int8_1x1"}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::pointwise_strided_bytes
