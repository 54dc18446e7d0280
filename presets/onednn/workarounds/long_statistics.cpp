// A normalization sums its statistics in f32, which drops the later ones of millions of terms. They
// are summed in double precision instead, and it runs with those as given statistics.
// Releases: >=3.11
#include "normalization.hpp"

namespace dnnl::workarounds::long_statistics {

bool strikes(const Operation &op) {
    if (op.is_backward() || op.flags & dnnl_use_global_stats) return false;
    if (op.src().elements() <= most_f32_terms) return false;
    const Grouping shapes(op);
    return shapes.terms_of(shapes.statistics) > most_f32_terms;
}

void give(Route &route, Operation &op, int key, const Tensor &values) {
    if (op.has(key)) store(route, values, op.tensors.at(key));
    else op.tensors.emplace(key, values.reshaped(dims_of_statistics(op), {}));
}

void reroute(Route &route, Operation op) {
    const Grouping shapes(op);
    const Tensor x = shapes.grouped(walkable(route, op.tensors.at(DNNL_ARG_SRC)));
    const double share = 1.0 / shapes.terms_of(shapes.statistics);
    const auto moments = [](float value) { return Pair{value, value * value}; };
    const auto [mean, mean_square] = add_up(route, {x}, moments, shapes.statistics, share);
    if (op.flags & rms_norm) {
        give(route, op, DNNL_ARG_VARIANCE, mean_square);
    } else {
        const auto square = [](float value, float centre) {
            return (value - centre) * (value - centre);
        };
        give(route, op, DNNL_ARG_MEAN, mean);
        give(route, op, DNNL_ARG_VARIANCE,
             add_up(route, {x, mean}, square, shapes.statistics, share).first);
    }
    op.flags |= dnnl_use_global_stats;
    route.add(op);
}

const Workaround entry("sums its statistics in f32", normalizations, strikes, reroute);

}  // namespace dnnl::workarounds::long_statistics
