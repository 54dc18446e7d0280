// With K = 0, a gemm returns without scaling C or adding the offsets. A column and a row of zeros
// give the same sum.
// Releases: >=3.2
#include "gemm_without_terms.hpp"

#include "common.hpp"

namespace dnnl::workarounds::gemm_without_terms {

status scale(memory::dim m, memory::dim n, float beta, float *c, memory::dim ldc) {
    const std::vector<float> zeros(std::max(m, n));
    return sgemm('N', 'N', m, n, 1, 1, zeros.data(), 1, zeros.data(), n, beta, c, ldc);
}

status scale_and_offset(char offsetc, memory::dim m, memory::dim n, float beta, std::int32_t *c,
                        memory::dim ldc, const std::int32_t *offsets) {
    const std::vector<std::int8_t> zeros(std::max(m, n));
    return gemm_s8s8s32('N', 'N', offsetc, m, n, 1, 1, zeros.data(), 1, 0, zeros.data(), n, 0, beta,
                        c, ldc, offsets);
}

}  // namespace dnnl::workarounds::gemm_without_terms
