// A reduction sums in f32, which drops the later ones of millions of terms. They are summed in
// double precision instead.
// Releases: >=3.11
#include <cmath>

#include "../routes/walks.hpp"
#include "common.hpp"

namespace dnnl::workarounds::long_reduction {

bool strikes(const Operation &op) {
    const bool is_sum = op.algorithm != dnnl_reduction_max && op.algorithm != dnnl_reduction_min
                        && op.algorithm != dnnl_reduction_mul;
    const int partial_sums = op.is_reference() ? 1 : 8;  // one in each lane of a register
    return is_sum && op.src().elements() / op.dst().elements() > partial_sums * most_f32_terms;
}

Tensor sum_of_powers(Route &route, const Tensor &x, float p, const Dims &dims) {
    // std::pow takes many times as long as these two.
    if (p == 1) return add_up(route, {x}, [](float x) { return std::abs(x); }, dims).first;
    if (p == 2) return add_up(route, {x}, [](float x) { return x * x; }, dims).first;
    return add_up(route, {x}, [p](float x) { return std::pow(std::abs(x), p); }, dims).first;
}

Tensor norm_of(Route &route, const Tensor &x, const Operation &op) {
    const Tensor sums = sum_of_powers(route, x, op.p, op.dst().dims);
    const bool takes_root =
        op.algorithm == dnnl_reduction_norm_lp_max || op.algorithm == dnnl_reduction_norm_lp_sum;
    const bool takes_max = op.algorithm == dnnl_reduction_norm_lp_max
                           || op.algorithm == dnnl_reduction_norm_lp_power_p_max;
    const auto finish = [=, power = takes_root ? 1 / op.p : 1, epsilon = op.epsilon](float sum) {
        return std::pow(takes_max ? std::max(sum, epsilon) : sum + epsilon, power);
    };
    compute(route, {sums}, finish, sums);
    return sums;
}

void reroute(Route &route, Operation op) {
    const Tensor x = walkable(route, op.tensors.at(DNNL_ARG_SRC));
    const bool is_mean = op.algorithm == dnnl_reduction_mean;
    const double factor = is_mean ? 1.0 * op.dst().elements() / op.src().elements() : 1;
    const Tensor result = is_mean || op.algorithm == dnnl_reduction_sum
                              ? add_up(
                                    route, {x}, [](float x) { return x; }, op.dst().dims, factor)
                                    .first
                              : norm_of(route, x, op);
    apply_post_ops(route, result, op.post_ops, op.tensors.at(DNNL_ARG_DST));
}

const Workaround entry("sums in f32", {{dnnl_reduction}}, strikes, reroute);

}  // namespace dnnl::workarounds::long_reduction
