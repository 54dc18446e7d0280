// The gradients of weights and of a bias are summed over the batch and the pixels in f32, which
// drops the later ones of millions of terms. The primitive runs on parts of the batch or of the
// image, and their results are added up in double precision.
// Releases: >=3.11
#include "../routes/bands.hpp"
#include "../routes/walks.hpp"
#include "common.hpp"

namespace dnnl::workarounds::long_weight_gradients {

constexpr dnnl_dim_t most_parts = 16;  // a part that is still too long is cut in its turn

dnnl_dim_t terms_of(const Layout &layout) { return layout.elements() / layout.dims[1]; }

dnnl_dim_t terms_of_weights(const Operation &op) { return terms_of(op[key_of_places(op)]); }

bool strikes(const Operation &op) {
    return op.has(DNNL_ARG_DIFF_WEIGHTS)
           && (terms_of_weights(op) > most_f32_terms
               || (op.has(DNNL_ARG_DIFF_BIAS) && terms_of(op.dst()) > most_f32_terms));
}

void add_in_parts(Route &route, Operation op) {
    const Dims places = op[key_of_places(op)].dims;
    const std::size_t dim =
        places[0] > 1 ? 0 : std::max_element(places.begin() + 2, places.end()) - places.begin();
    for (const int key : {DNNL_ARG_SRC, DNNL_ARG_DIFF_DST})
        if (const Dims &blocked = op[key].block_dims;
            std::count(blocked.begin(), blocked.end(), dim))
            op.tensors.at(key) = converted(route, op.tensors.at(key), unblocked(op[key]));

    const dnnl_dim_t count =
        std::min({terms_of_weights(op) / most_f32_terms + 1, places[dim], most_parts});
    const Tensor weights = op.tensors.at(DNNL_ARG_DIFF_WEIGHTS);
    const dnnl_dim_t size = weights.layout.elements();
    const Tensor results = route.temporary({{count, size}, memory::data_type::f32, Dims()});
    fill_with_zeros(route, results);
    for (dnnl_dim_t index = 0; index < count; ++index) {
        const auto part = band_of(op, dim, index, count);
        if (!part) continue;
        route.add(*part);
        const memory::desc row(weights.layout.dims, memory::data_type::f32, Dims());
        copy(route, weights, results.viewed(row, index * size * sizeof(float)));
    }
    store(route, add_up(route, {results}, [](float x) { return x; }, {1, size}).first, weights);
}

void reroute(Route &route, Operation op) {
    // The parts of a deconvolution's result overlap, so a bias is summed apart.
    if (const auto bias = op.tensors.extract(DNNL_ARG_DIFF_BIAS)) {
        Dims dims(op.dst().dims.size(), 1);
        dims[1] = op.dst().dims[1];
        const Tensor slopes = walkable(route, op.tensors.at(DNNL_ARG_DIFF_DST));
        const auto term = [](float slope) { return slope; };
        store(route, add_up(route, {slopes}, term, dims).first, bias.mapped());
    }
    if (terms_of_weights(op) > most_f32_terms) add_in_parts(route, op);
    else route.add(op);
}

const Workaround entry("sums its gradients in f32",
                       {{dnnl_convolution, dnnl_deconvolution, dnnl_inner_product}}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::long_weight_gradients
