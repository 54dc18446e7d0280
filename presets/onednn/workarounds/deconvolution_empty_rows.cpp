// The int8 deconvolution corrects its sums for a source that is signed or has a zero point. It
// gets that wrong where no weight reaches: in two such rows that are neighbours, and in a strided
// row that is shorter than the kernel. The next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::deconvolution_empty_rows {

bool strikes(const Operation &op) {
    if (op.is_backward() || !(op.src().type == dnnl_s8 || op.zero_points_of(DNNL_ARG_SRC)))
        return false;
    const Dims &weights = op[DNNL_ARG_WEIGHTS].dims;
    const std::size_t rank = op.strides.size();
    for (std::size_t dim = 0; dim + 1 < rank; ++dim)
        if (op.strides[dim] > weights.end()[dim - rank] + 1) return true;
    return op.strides.back() > 1 && op.src().dims.back() < weights.back();
}

const Workaround entry("miscomputes the rows between its strides", {{dnnl_deconvolution}, "jit_"},
                       strikes, Workaround::next_kernel);

}  // namespace dnnl::workarounds::deconvolution_empty_rows
