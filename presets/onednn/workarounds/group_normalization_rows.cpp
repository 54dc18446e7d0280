// A group normalization accepts data without spatial dimensions, and then takes the channels for
// one. It gets a spatial dimension of size 1.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::group_normalization_rows {

#if ONEDNN_AT_LEAST(3, 3)
bool strikes(const Operation &op) { return op.src().dims.size() == 2; }

void reroute(Route &route, Operation op) {
    if (!op.post_ops.empty()) return unfuse_post_ops(route, op);
    add_reshaped(route, op, [](int key, Dims dims) {
        if (dims.size() == 2 && key != DNNL_ARG_MEAN && key != DNNL_ARG_VARIANCE) dims.push_back(1);
        return dims;
    });
}

const Workaround entry("needs a spatial dimension", {{dnnl_group_normalization}}, strikes, reroute);
#endif

}  // namespace dnnl::workarounds::group_normalization_rows
