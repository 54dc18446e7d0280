// A batch normalization with a fused ReLU and a leaky ReLU as its post-op applies only the leaky
// one. That changes nothing after a ReLU, so it is left out.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::batch_normalization_two_relus {

bool strikes(const Operation &op) {
    return op.flags & dnnl_fuse_norm_relu && !op.post_ops.empty() && op.post_ops[0].alpha != 0
           && op.post_ops[0].algorithm == dnnl_eltwise_relu;
}

void reroute(Route &route, Operation op) {
    op.post_ops.erase(op.post_ops.begin());
    route.add(op);
}

const Workaround entry("leaves out its fused ReLU", {{dnnl_batch_normalization}}, strikes, reroute);

}  // namespace dnnl::workarounds::batch_normalization_two_relus
