// With AVX2, a matmul misreads a vector of 4-bit weights that ends inside a byte. It gets their
// real values.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::matmul_odd_4_bit_weights {

bool strikes(const Operation &op) {
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    return weights.is_packed() && weights.dims.back() % 2 != 0 && weights.dims.end()[-2] % 2 != 0;
}

const Workaround entry("misreads an odd count of 4-bit weights", {{dnnl_matmul}, "brg_matmul:avx2"},
                       strikes, add_dequantized);

}  // namespace dnnl::workarounds::matmul_odd_4_bit_weights
