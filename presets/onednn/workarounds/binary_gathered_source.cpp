// A binary op gathers a second source of 32 bits whose layout is not that of the first. Beside a
// narrower tensor it leaves the mask of the first gather unset, so the result depends on what ran
// before. That source is copied to the layout of the first.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::binary_gathered_source {

Changes changes(const Operation &op) {
    const Layout &first = op.src(), &second = op[DNNL_ARG_SRC_1];
    const bool has_narrow_tensor =
        bits_of(first.type) < 32 || bits_of(op.dst().type) < 32 || op.has(DNNL_ARG_SRC_2);
    if (!has_narrow_tensor || bits_of(second.type) != 32 || first.dims != second.dims
        || is_walked_alike(first, second))
        return {};
    return {{DNNL_ARG_SRC_1, in_type(first, second.type)}};
}

const Workaround entry("misreads a source in another layout", {{dnnl_binary}, "jit"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::binary_gathered_source
