// The int8 deconvolution corrects its sums for a source that is signed or has a zero point. It
// gets that wrong where no weight reaches: in two such rows that are neighbours, and in a strided
// row that is shorter than the kernel. The next kernel runs, or the one for f32.
// Releases: >=3.11
#include "deconvolution.hpp"

namespace dnnl::workarounds::deconvolution_empty_rows {

bool strikes(const Operation &op) {
    if (op.is_backward() || !(op.src().type == dnnl_s8 || op.zero_points_of(DNNL_ARG_SRC)))
        return false;
    return has_empty_rows(op)
           || (op.strides.back() > 1 && op.src().dims.back() < op[DNNL_ARG_WEIGHTS].dims.back());
}

bool strikes_gemm(const Operation &op) { return strikes(op) && is_faster_in_f32(op); }

constexpr const char *fault = "miscomputes the rows between its strides";
const Workaround entry(fault, {{dnnl_deconvolution}, "jit_"}, strikes, Workaround::next_kernel);
const Workaround in_f32(fault, {{dnnl_deconvolution}, "gemm_"}, strikes_gemm, add_f32_deconvolution);

}  // namespace dnnl::workarounds::deconvolution_empty_rows
