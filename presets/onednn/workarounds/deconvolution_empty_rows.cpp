// The int8 deconvolution corrects its sums for a source that is signed or has a zero point. It
// gets that wrong where no weight reaches: in two such rows that are neighbours, and in a strided
// row that is shorter than the kernel. The next kernel runs. If that is the slow gemm, the fast
// f32 kernel runs in its place, unless the result is in s32 and so must be exact.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::deconvolution_empty_rows {

bool strikes(const Operation &op) {
    if (op.is_backward() || !(op.src().type == dnnl_s8 || op.zero_points_of(DNNL_ARG_SRC)))
        return false;
    const Dims &weights = op[DNNL_ARG_WEIGHTS].dims;
    const std::size_t rank = op.strides.size();
    for (std::size_t dim = 0; dim + 1 < rank; ++dim)
        if (op.strides[dim] > weights.end()[dim - rank] + 1) return true;
    return op.strides.back() > 1 && op.src().dims.back() < weights.back();
}

// The layout that a fast kernel wants for the weights, once all data is in f32.
std::optional<memory::desc> weights_in_f32(Operation op) {
    op.tables.clear();
    op.post_ops.clear();
    for (auto &[key, tensor] : op.tensors) {
        const memory::desc open(tensor.layout.dims, memory::data_type::f32,
                                memory::format_tag::any);
        tensor = tensor.viewed(is_weights(key) ? open : in_type(tensor.layout, dnnl_f32));
    }
    if (!op.describe() || !op.uses("brg")) return {};
    return op.pd.weights_desc(0);
}

bool is_faster_in_f32(const Operation &op) {
    if (!strikes(op) || op.dst().type == dnnl_s32) return false;
    // The weights are converted at each run, which only a larger result makes up for.
    return op.dst().elements() > 8 * op[DNNL_ARG_WEIGHTS].elements() && weights_in_f32(op);
}

void reroute(Route &route, Operation op) {
    const memory::desc md = *weights_in_f32(op);
    dequantize(route, op, DNNL_ARG_WEIGHTS);
    Tensor &weights = op.tensors.at(DNNL_ARG_WEIGHTS);
    weights = converted(route, weights, md);
    add_dequantized(route, op);
}

constexpr const char *fault = "miscomputes the rows between its strides";
const Workaround entry(fault, {{dnnl_deconvolution}, "jit_"}, strikes, Workaround::next_kernel);
const Workaround in_f32(fault, {{dnnl_deconvolution}, "gemm_"}, is_faster_in_f32, reroute);

}  // namespace dnnl::workarounds::deconvolution_empty_rows
