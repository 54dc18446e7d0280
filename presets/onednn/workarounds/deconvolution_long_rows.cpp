// A row of a strided deconvolution's result may go on beyond the reach of the last weight. The int8
// kernels then read pixels past the end of the source's row. They get a copy with zeros there.
// Where that cannot be, the next kernel runs, or the one for f32.
// Releases: >=3.11
#include "deconvolution.hpp"

namespace dnnl::workarounds::deconvolution_long_rows {

dnnl_dim_t span_of_weights(const Operation &op) {
    return (op[DNNL_ARG_WEIGHTS].dims.back() - 1) * (op.dilations.back() + 1) + 1;
}

// How far a row of the result goes beyond the reach of the last weight.
dnnl_dim_t excess(const Operation &op) {
    const dnnl_dim_t reach = (op.src().dims.back() - 1) * op.strides.back() + span_of_weights(op);
    return op.dst().dims.back() + op.padding_l.back() - reach;
}

bool has_long_rows(const Operation &op) {
    return !op.is_backward() && is_integer(op.src().type) && excess(op) > 0;
}

dnnl_dim_t missing_pixels(const Operation &op) { return (excess(op) - 1) / op.strides.back() + 1; }

dnnl_dim_t new_padding(const Operation &op) {
    return missing_pixels(op) * op.strides.back() - excess(op);
}

// The kernels take no padding as wide as the weights.
bool can_lengthen(const Operation &op) {
    return !op.zero_points_of(DNNL_ARG_SRC) && new_padding(op) < span_of_weights(op);
}

void lengthen(Route &route, Operation op) {
    Tensor &src = op.tensors.at(DNNL_ARG_SRC);
    Layout longer = src.layout;
    longer.dims.back() += missing_pixels(op);
    op.padding_r.back() = new_padding(op);
    const Tensor padded = route.temporary(channels_last(longer));
    fill_with_zeros(route, padded);
    copy(route, src, padded.reshaped(src.layout.dims, padded.layout.strides));
    src = padded;
    route.add(op);
}

bool strikes(const Operation &op) { return !op.uses("conv:") && has_long_rows(op); }
bool strikes_padded(const Operation &op) { return strikes(op) && can_lengthen(op); }
bool strikes_others(const Operation &op) { return strikes(op) && !can_lengthen(op); }
bool strikes_gemm(const Operation &op) { return has_long_rows(op) && is_faster_in_f32(op); }

constexpr const char *fault = "reads past the rows of its source";
const Workaround::Kernels fast{{dnnl_deconvolution}, "jit_"}, gemm{{dnnl_deconvolution}, "gemm_"};
const Workaround on_a_copy(fault, fast, strikes_padded, lengthen);
const Workaround otherwise(fault, fast, strikes_others, Workaround::next_kernel);
const Workaround in_f32(fault, gemm, strikes_gemm, add_f32_deconvolution);

}  // namespace dnnl::workarounds::deconvolution_long_rows
