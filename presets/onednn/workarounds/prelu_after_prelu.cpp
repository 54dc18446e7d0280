// The reference post-ops give a PReLU the mask of an earlier one that found a positive value. The
// post-ops are applied apart.
// Releases: >=3.11
#include <set>

#include "common.hpp"

namespace dnnl::workarounds::prelu_after_prelu {

bool strikes(const Operation &op) {
    std::set<int> masks;
    for (const PostOp &each : op.post_ops)
        if (each.kind == dnnl_prelu) masks.insert(each.mask);
    return masks.size() > 1 && !op.uses("brg");
}

const Workaround entry("mixes up the masks of two PReLUs", {}, strikes, unfuse_post_ops);

}  // namespace dnnl::workarounds::prelu_after_prelu
