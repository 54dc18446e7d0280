// An inner product of f32 data converts a 16-bit gradient of the bias with an instruction that the
// CPU may lack, and one of 16-bit data never writes an 8-bit one. That gradient is computed in f32.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::inner_product_bias_gradient {

Changes changes(const Operation &op) {
    if (!op.has(DNNL_ARG_DIFF_BIAS)) return {};
    const dnnl_data_type_t type = op[DNNL_ARG_DIFF_BIAS].type;
    if (type == dnnl_f32 || type == op.src().type) return {};
    return {{DNNL_ARG_DIFF_BIAS, in_type(op[DNNL_ARG_DIFF_BIAS], dnnl_f32)}};
}

const Workaround entry("fails on this type of bias", {{dnnl_inner_product}, "brg_matmul"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::inner_product_bias_gradient
