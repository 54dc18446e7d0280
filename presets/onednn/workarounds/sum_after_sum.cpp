// The reference post-ops read the destination once, as the type that the first sum names. If
// another sum names another type, the post-ops are applied apart.
// Releases: >=3.11
#include <set>

#include "common.hpp"

namespace dnnl::workarounds::sum_after_sum {

bool strikes(const Operation &op) {
    std::set<dnnl_data_type_t> types;
    for (const PostOp &each : op.post_ops)
        if (each.kind == dnnl_sum)
            types.insert(each.type == dnnl_data_type_undef ? op.dst().type : each.type);
    return types.size() > 1;
}

const Workaround entry("reads one type for all its sums", {}, strikes, unfuse_post_ops);

}  // namespace dnnl::workarounds::sum_after_sum
