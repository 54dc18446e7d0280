// The backward pass of a GRU keeps rows as long as the source's in a buffer for rows of three
// gates. A wider source overruns it, and the process crashes. The pass is done without that kernel.
// Releases: >=3.9
#include "../routes/gru_gradients.hpp"
#include "rnn.hpp"

namespace dnnl::workarounds::rnn_wide_gru_source {

// oneDNN pads a row to whole cache lines, and then to no multiple of 256 elements.
dnnl_dim_t padded(dnnl_dim_t length, dnnl_data_type_t type) {
    const dnnl_dim_t line = 512 / bits_of(type), rounded = (length + line - 1) / line * line;
    return rounded % 256 == 0 ? rounded + line : rounded;
}

// The source is wider than the state only if there is one layer.
bool strikes(const Operation &op) {
    if (!ONEDNN_AT_LEAST(3, 9) || !op.is_backward() || !resets_first(op)) return false;
    const Layout &source = op.src();
    const dnnl_dim_t batch = source.dims[1], hidden = op[DNNL_ARG_BIAS].dims[3];
    return (batch - 1) * padded(source.dims[2], source.type) + hidden
           > batch * padded(3 * hidden, source.type);
}

const Workaround entry("overruns its scratchpad", {{dnnl_rnn}}, strikes, add_gru_gradients);

}  // namespace dnnl::workarounds::rnn_wide_gru_source
