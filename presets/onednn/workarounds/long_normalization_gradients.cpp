// The backward pass of a normalization sums in f32, which drops the later ones of millions of
// terms. The gradients that depend on such sums are computed in double precision instead.
// Releases: >=3.11
#include <cmath>

#include "normalization.hpp"

namespace dnnl::workarounds::long_normalization_gradients {

using Sums = std::pair<Tensor, Tensor>;

constexpr unsigned relu_flags = dnnl_fuse_norm_relu | dnnl_fuse_norm_add_relu;

bool has_long_rows(const Operation &op, const Grouping &shapes) {
    return !(op.flags & dnnl_use_global_stats)
           && shapes.terms_of(shapes.statistics) > most_f32_terms;
}

bool has_scale_gradients(const Operation &op) {
    return op.has(DNNL_ARG_DIFF_SCALE) || op.has(DNNL_ARG_DIFF_SHIFT);
}

bool strikes(const Operation &op) {
    if (!op.is_backward() || op.src().elements() <= most_f32_terms) return false;
    const Grouping shapes(op);
    return has_long_rows(op, shapes)
           || (has_scale_gradients(op) && shapes.terms_of(shapes.scales) > most_f32_terms);
}

// Only the kernel can read the workspace. With a divisor of 1, it does just the ReLU's part.
Tensor slopes_before_relu(Route &route, Operation op) {
    op.prop_kind = dnnl_backward_data;
    op.flags = (op.flags & relu_flags) | dnnl_use_global_stats;
    op.epsilon = 1;
    for (const int key : {DNNL_ARG_SCALE, DNNL_ARG_DIFF_SCALE, DNNL_ARG_DIFF_SHIFT})
        op.tensors.erase(key);
    Tensor &variance = op.tensors.at(DNNL_ARG_VARIANCE);
    variance = route.temporary(variance.md);
    fill_with_zeros(route, variance);
    route.add(op);
    return op.tensors.at(DNNL_ARG_DIFF_SRC);
}

Tensor constant(Route &route, const Grouping &shapes, float value) {
    const Tensor made =
        route.temporary({Dims(shapes.data.size(), 1), memory::data_type::f32, Dims()});
    compute(route, {made}, [value](float) { return value; }, made);
    return made;
}

// What the gradients are computed from, in the dimensions of a Grouping.
struct Inputs {
    Tensor x, slopes, mean, inverse, scale;  // `inverse` is that of the standard deviation
};

Inputs inputs_of(Route &route, const Operation &op, const Grouping &shapes) {
    const auto given_or = [&](int key, const Dims &dims, float absent) {
        return op.has(key) ? walkable(route, op.tensors.at(key), dims)
                           : constant(route, shapes, absent);
    };
    const Tensor variance = walkable(route, op.tensors.at(DNNL_ARG_VARIANCE), shapes.statistics);
    const Tensor inverse = route.temporary(variance.md);
    const auto invert = [epsilon = op.epsilon](float x) { return 1 / std::sqrt(x + epsilon); };
    compute(route, {variance}, invert, inverse);
    const Tensor slopes =
        op.flags & relu_flags ? slopes_before_relu(route, op) : op.tensors.at(DNNL_ARG_DIFF_DST);
    return {shapes.grouped(walkable(route, op.tensors.at(DNNL_ARG_SRC))),
            shapes.grouped(walkable(route, slopes)), given_or(DNNL_ARG_MEAN, shapes.statistics, 0),
            inverse, given_or(DNNL_ARG_SCALE, shapes.scales, 1)};
}

// With g as the gradient for fixed statistics, and n as the normalized data, the whole is
// g - n * mean(g * n) - mean(g). So each row has a factor of x - mean, and an offset.
Sums factors_and_offsets(Route &route, const Operation &op, const Grouping &shapes,
                         const Inputs &in, const std::optional<Sums> &scale_gradients) {
    if (op.flags & dnnl_use_global_stats)
        return {constant(route, shapes, 0), constant(route, shapes, 0)};
    const float share = -1.0 / shapes.terms_of(shapes.statistics);
    if (scale_gradients && shapes.scales == shapes.statistics) {  // which saves a pass
        const Sums made{route.temporary(in.inverse.md), route.temporary(in.inverse.md)};
        const auto offset = [share](float sum, float inverse, float scale) {
            return sum * share * scale * inverse;
        };
        const auto factor = [offset](float sum, float inverse, float scale) {
            return offset(sum, inverse, scale) * inverse;
        };
        compute(route, {scale_gradients->first, in.inverse, in.scale}, factor, made.first);
        compute(route, {scale_gradients->second, in.inverse, in.scale}, offset, made.second);
        return made;
    }
    const auto terms = [](float x, float slope, float mean, float inverse, float scale) {
        const float g = slope * scale * inverse;
        return Pair{g * (x - mean) * inverse * inverse, g};
    };
    return add_up(route, {in.x, in.slopes, in.mean, in.inverse, in.scale}, terms, shapes.statistics,
                  share);
}

void add_source_gradient(Route &route, const Operation &op, const Grouping &shapes,
                         const Inputs &in, const std::optional<Sums> &scale_gradients = {}) {
    const auto [factors, offsets] = factors_and_offsets(route, op, shapes, in, scale_gradients);
    const Tensor result = op.tensors.at(DNNL_ARG_DIFF_SRC);
    const bool is_walkable = result.layout.is_plain() && result.layout.type == dnnl_f32;
    const memory::desc wide_md(result.layout.dims, memory::data_type::f32, Dims());
    const Tensor wide = is_walkable ? result : route.temporary(wide_md);
    const auto gradient = [](float x, float slope, float mean, float inverse, float scale,
                             float factor, float offset) {
        return slope * scale * inverse + (x - mean) * factor + offset;
    };
    compute(route, {in.x, in.slopes, in.mean, in.inverse, in.scale, factors, offsets}, gradient,
            shapes.grouped(wide));
    if (!is_walkable) copy(route, wide, result);
}

void reroute(Route &route, Operation op) {
    const Grouping shapes(op);
    const Inputs in = inputs_of(route, op, shapes);
    if (!has_scale_gradients(op)) return add_source_gradient(route, op, shapes, in);

    // This comes first, as the source's gradient may be computed in place.
    const auto terms = [](float x, float slope, float mean, float inverse) {
        return Pair{slope * (x - mean) * inverse, slope};
    };
    const auto sums = add_up(route, {in.x, in.slopes, in.mean, in.inverse}, terms, shapes.scales);
    if (has_long_rows(op, shapes) || op.flags & relu_flags)
        add_source_gradient(route, op, shapes, in, sums);
    else route.pass_on(op);
    if (op.has(DNNL_ARG_DIFF_SCALE)) store(route, sums.first, op.tensors.at(DNNL_ARG_DIFF_SCALE));
    if (op.has(DNNL_ARG_DIFF_SHIFT)) store(route, sums.second, op.tensors.at(DNNL_ARG_DIFF_SHIFT));
}

const Workaround entry("sums its gradients in f32", normalizations, strikes, reroute);

}  // namespace dnnl::workarounds::long_normalization_gradients
