// If a row of the result is no multiple of the stride, the strided deconvolution may compute pixels
// beyond its end. It drops them, but first reads a post-op's operand there, past the end of the
// buffer. The post-ops are applied apart.
// Releases: >=3.13
#include "common.hpp"

namespace dnnl::workarounds::deconvolution_uneven_rows {

bool strikes(const Operation &op) {
    return op.dst().dims.back() % op.strides.back() != 0
           && op.any_operand([](const Layout &each) { return each.elements() > each.dims[1]; });
}

const Workaround entry("reads past a post-op's operand", {{dnnl_deconvolution}, "brgconv_strided"},
                       strikes, unfuse_post_ops);

}  // namespace dnnl::workarounds::deconvolution_uneven_rows
