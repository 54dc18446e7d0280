// The brgemm kernels for f32 data convert a 16-bit result, or gradient of the source, with an
// instruction that the CPU may lack. They compute f32, which a reorder converts.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::narrow_result_of_f32 {

bool strikes(const Operation &op) {
    const bool has_instruction =
        op.uses("16") || op.uses("amx") || op.uses("avx10") || op.uses("vnni_2");
    const bool goes_back = op.has(DNNL_ARG_DIFF_SRC);
    if (has_instruction || (op.is_backward() && !goes_back)) return false;
    const Layout &read = goes_back ? op.dst() : op.src(),
                 &written = goes_back ? op.src() : op.dst();
    return read.type == dnnl_f32 && bits_of(written.type) == 16;
}

void reroute(Route &route, Operation op) {
    if (op.is_backward()) add_in_f32(route, op);
    else unfuse_post_ops(route, op);
}

const Workaround entry("crashes on this type of result",
                       {{dnnl_convolution, dnnl_deconvolution, dnnl_inner_product, dnnl_matmul},
                        "brg"},
                       strikes, reroute);

}  // namespace dnnl::workarounds::narrow_result_of_f32
