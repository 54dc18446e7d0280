// The backward pass of an RMS normalization subtracts a term for the mean, which the forward pass
// never took. It runs with fixed statistics instead, and the term for the variance is added after
// it.
// Releases: >=3.11
#include "normalization.hpp"

namespace dnnl::workarounds::rms_gradient {

bool strikes(const Operation &op) {
    return op.is_backward() && op.flags & rms_norm && !(op.flags & dnnl_use_global_stats);
}

// With g as the gradient for a fixed variance, the whole is g - x * mean(g * x) / (variance + eps).
void reroute(Route &route, Operation op) {
    const Tensor result = op.tensors.at(DNNL_ARG_DIFF_SRC);
    const memory::desc wide = in_type(result.layout, dnnl_f32);
    const Tensor fixed =
        route.temporary(result.layout.is_plain() ? wide : row_major(Layout(wide.get())));
    const Tensor x = converted(route, op.tensors.at(DNNL_ARG_SRC), fixed.md);
    const Tensor variance = op.tensors.at(DNNL_ARG_VARIANCE);
    op.flags |= dnnl_use_global_stats;
    op.tensors.at(DNNL_ARG_SRC) = x;
    op.tensors.at(DNNL_ARG_DIFF_SRC) = fixed;
    add_in_f32(route, op);

    Dims column = x.layout.dims;
    column.back() = 1;
    const memory::desc column_md(column, memory::data_type::f32, Dims());
    const Tensor products = route.temporary(fixed.md), means = route.temporary(column_md);
    apply_post_ops(route, x, {PostOp::binary(dnnl_binary_mul, fixed)}, products);
    Operation mean(dnnl_reduction, route.engine, {{DNNL_ARG_SRC, products}, {DNNL_ARG_DST, means}});
    mean.algorithm = dnnl_reduction_mean;
    if (column == x.layout.dims) copy(route, products, means);
    else route.add(mean);

    const Tensor factors = route.temporary(column_md);
    apply_post_ops(
        route, converted(route, variance, row_major(variance.layout)).viewed(column_md),
        {PostOp::eltwise(dnnl_eltwise_linear, 1, op.epsilon),
         PostOp::eltwise(dnnl_eltwise_pow, -1, -1), PostOp::binary(dnnl_binary_mul, means)},
        factors);
    apply_post_ops(
        route, x,
        {PostOp::binary(dnnl_binary_mul, factors), PostOp::binary(dnnl_binary_add, fixed)}, result);
}

const Workaround entry("computes the gradient of a layer normalization",
                       {{dnnl_layer_normalization}}, strikes, reroute);

}  // namespace dnnl::workarounds::rms_gradient
