// With AVX-512, a linear resampling of blocks of 8 channels cannot generate a comparing post-op,
// and after such a failure no kernel of the thread can be made. So that kernel is passed over. As
// the next is slow, the post-ops are applied apart.
// Releases: >=3.13
#include "common.hpp"

namespace dnnl::workarounds::resampling_narrow_comparison {

bool strikes(const Operation &op) {
    return op.algorithm == dnnl_resampling_linear && op.dst().block == 8 && has_comparison(op)
           && has_isa(dnnl_cpu_isa_avx512_core);
}

const Workaround entry("cannot generate a comparison",
                       {{dnnl_resampling}, "jit", /*can_be_generated=*/false}, strikes,
                       Workaround::next_kernel);

const Workaround speed_up("is slow", {{dnnl_resampling}}, strikes, unfuse_post_ops);

}  // namespace dnnl::workarounds::resampling_narrow_comparison
