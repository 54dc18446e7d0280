// Before AVX-512, and in the int8 pooling, a comparing post-op overwrites the register that tells
// which elements of the last vector count. The post-ops are applied apart.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::comparison_without_masks {

bool strikes(const Operation &op) {
    const bool has_masks = has_isa(dnnl_cpu_isa_avx512_core);
    const bool shares_register = !has_masks || (op.kind == dnnl_pooling && op.uses("jit_int"));
    return shares_register && !op.is_reference() && !op.uses("brg") && has_comparison(op);
}

const Workaround entry("miscomputes a comparing post-op", {}, strikes, unfuse_post_ops);

}  // namespace dnnl::workarounds::comparison_without_masks
