// Where a GRU or an AUGRU takes several vectors of channels at once, it steps through a 16-bit bias
// as if that were f32. The bias is converted.
// Releases: >=3.2
#include "rnn.hpp"

namespace dnnl::workarounds::rnn_16_bit_bias {

constexpr dnnl_dim_t two_vectors = 16;  // with AVX2

Changes changes(const Operation &op) {
    const Layout &bias = op[DNNL_ARG_BIAS];
    if (op.is_backward() || !resets_first(op) || bias.type == dnnl_f32
        || bias.dims[3] < two_vectors)
        return {};
    return {{DNNL_ARG_BIAS, in_type(bias, dnnl_f32)}};
}

const Workaround entry("misreads a 16-bit bias", {{dnnl_rnn}}, OnCopies<changes>::strikes,
                       OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::rnn_16_bit_bias
