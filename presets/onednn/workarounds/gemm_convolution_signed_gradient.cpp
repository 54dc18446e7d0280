// Without VNNI, the int8 convolution that is built on a gemm asks for halved weights if the
// gradient of its source is s8, and never makes up for them. It computes f32, which a reorder
// converts.
// Releases: >=3.11
#include "../routes/trailers.hpp"
#include "common.hpp"

namespace dnnl::workarounds::gemm_convolution_signed_gradient {

bool halves_weights(const Operation &op) {
    return op.has(DNNL_ARG_DIFF_SRC) && is_halved(op.tensors.at(DNNL_ARG_WEIGHTS), op.engine);
}

// Once the gemm is passed over, only a reference kernel is left.
Changes changes(const Operation &op) {
    if (!op.has(DNNL_ARG_DIFF_SRC) || op.src().type != dnnl_s8 || !is_channels_last(op.src())
        || !is_channels_last(op.dst()))
        return {};
    return {{DNNL_ARG_DIFF_SRC, in_type(op.src(), dnnl_f32)}};
}

constexpr const char *fault = "halves an s8 gradient";
const Workaround choice(fault, {{dnnl_convolution}, "gemm_s8"}, halves_weights,
                        Workaround::next_kernel);
const Workaround in_f32(fault, {{dnnl_convolution}, "ref"}, OnCopies<changes>::strikes,
                        OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::gemm_convolution_signed_gradient
