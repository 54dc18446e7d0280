// The int8 deconvolution shifts s8 data, and then undoes the shift even in rows that no weight
// reaches, if two such rows are neighbours. The next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::deconvolution_empty_rows {

bool strikes(const Operation &op) {
    if (op.is_backward()) return false;
    const Dims &weights = op[DNNL_ARG_WEIGHTS].dims;
    const std::size_t rank = op.strides.size();
    for (std::size_t dim = 0; dim + 1 < rank; ++dim)
        if (op.strides[dim] > weights.end()[dim - rank] + 1) return op.src().type == dnnl_s8;
    return false;
}

const Workaround entry("miscomputes the rows between its strides", {{dnnl_deconvolution}, "jit_"},
                       strikes, Workaround::next_kernel);

}  // namespace dnnl::workarounds::deconvolution_empty_rows
