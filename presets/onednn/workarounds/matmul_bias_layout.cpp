// A matmul reads its bias as row-major. It gets a copy.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::matmul_bias_layout {

Changes changes(const Operation &op) {
    if (!op.has(DNNL_ARG_BIAS) || op.is_reference()) return {};
    const Layout &bias = op[DNNL_ARG_BIAS];
    if (!bias.is_known_strided() || is_row_major(bias)) return {};
    return {{DNNL_ARG_BIAS, row_major(bias)}};
}

const Workaround entry("misreads the bias", {{dnnl_matmul}}, OnCopies<changes>::strikes,
                       OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::matmul_bias_layout
