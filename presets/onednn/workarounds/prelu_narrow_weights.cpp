// With AVX2, a PReLU of f32 data loads weights of another type into a 17th register, which only
// AVX-512 has. It does so if they change along a row of five or more whole vectors. It gets them as
// f32.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::prelu_narrow_weights {

// How many weights the kernel reads one after another.
dnnl_dim_t row_length(const Layout &src, const Layout &weights) {
    if (weights.dims == src.dims) return src.elements();
    return src.is_plain() && src.dims.size() > 1 && src.strides[1] == 1 ? src.dims[1] : 1;
}

Changes changes(const Operation &op) {
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    if (op.is_backward() || has_isa(dnnl_cpu_isa_avx512_core) || op.src().type != dnnl_f32
        || weights.type == dnnl_f32)
        return {};
    const dnnl_dim_t length = row_length(op.src(), weights), lanes = 8;
    if (length % lanes != 0 || length < 5 * lanes) return {};
    return {{DNNL_ARG_WEIGHTS, in_type(weights, dnnl_f32)}};
}

const Workaround entry("uses a register that the CPU lacks", {{dnnl_prelu}, "jit"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::prelu_narrow_weights
