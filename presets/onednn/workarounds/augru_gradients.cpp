// The backward pass of an AUGRU takes the update gate for the same before and after the attention
// scales it, and also gets the attention's own gradient wrong. The pass is done without it.
// Releases: >=3.2
#include "../routes/gru_gradients.hpp"
#include "common.hpp"

namespace dnnl::workarounds::augru_gradients {

bool strikes(const Operation &op) { return op.has(DNNL_ARG_DIFF_AUGRU_ATTENTION); }

const Workaround entry("miscomputes the gradients of an AUGRU", {{dnnl_rnn}}, strikes,
                       add_gru_gradients);

}  // namespace dnnl::workarounds::augru_gradients
