// The int8 matmul that is built on a gemm writes a result of one column without its gaps. It writes
// a copy.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::matmul_strided_column {

Changes changes(const Operation &op) {
    const Layout &dst = op.dst();
    if (!is_integer(op.src().type) || !dst.is_known_strided() || dst.dims.size() != 2
        || dst.dims[1] != 1 || !dst.has_gaps())
        return {};
    return {{DNNL_ARG_DST, row_major(dst)}};
}

const Workaround entry("ignores the gaps of its result", {{dnnl_matmul}, "gemm:"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::matmul_strided_column
