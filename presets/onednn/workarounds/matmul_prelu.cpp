// A matmul reads the slopes of a PReLU post-op as row-major, though they are documented to have the
// second dimension innermost. The post-ops are applied apart where that makes a difference.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::matmul_prelu {

bool strikes(const Operation &op) {
    return !op.is_reference()
           && std::any_of(op.post_ops.begin(), op.post_ops.end(), [](const PostOp &each) {
                  return each.kind == dnnl_prelu && each.mask & 2 && each.mask >> 2;
              });
}

const Workaround entry("misreads the order of a PReLU's slopes", {}, strikes, unfuse_post_ops);

}  // namespace dnnl::workarounds::matmul_prelu
