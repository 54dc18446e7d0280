// The backward reference softmax clears the padding of one gradient by the size of the other. If
// their types differ, it runs in f32.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::softmax_gradient_padding {

bool strikes(const Operation &op) {
    return op.is_backward() && op[DNNL_ARG_DIFF_DST].is_padded()
           && bits_of(op[DNNL_ARG_DIFF_DST].type) != bits_of(op[DNNL_ARG_DIFF_SRC].type);
}

const Workaround entry("overruns a padded gradient", {{dnnl_softmax}, "ref"}, strikes, add_in_f32);

}  // namespace dnnl::workarounds::softmax_gradient_padding
