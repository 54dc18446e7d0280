// A row of a strided deconvolution's result may go on beyond the reach of the last weight. The int8
// kernels then read pixels past the end of the source's row. The next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::deconvolution_long_rows {

bool strikes(const Operation &op) {
    if (op.is_backward() || !is_integer(op.src().type) || op.uses("conv:")) return false;
    const dnnl_dim_t span = (op[DNNL_ARG_WEIGHTS].dims.back() - 1) * (op.dilations.back() + 1) + 1;
    const dnnl_dim_t reach = (op.src().dims.back() - 1) * op.strides.back() + span;
    return op.dst().dims.back() + op.padding_l.back() > reach;
}

const Workaround entry("reads past the rows of its source", {{dnnl_deconvolution}, "jit_"}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::deconvolution_long_rows
