// See gemm_without_terms.cpp.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::workarounds::gemm_without_terms {

// Each does to C what a gemm with K = 0 should.
status scale(memory::dim m, memory::dim n, float beta, float *c, memory::dim ldc);
status scale_and_offset(char offsetc, memory::dim m, memory::dim n, float beta, std::int32_t *c,
                        memory::dim ldc, const std::int32_t *offsets);

}  // namespace dnnl::workarounds::gemm_without_terms
