// Loops of our own over plain f32 tensors, for sums that are too long for oneDNN's f32.
#pragma once

#include <array>

#include "route.hpp"

namespace dnnl::routes {

// A variance of this many terms is off by up to 0.1% in f32, and one of 16 times as many by 5%.
constexpr dnnl_dim_t most_f32_terms = 1 << 22;

// The tensor as the loops take it: itself, or a copy in f32 without blocks.
Tensor walkable(Route &route, const Tensor &tensor);

// The values of a small tensor, as a row-major one with these dimensions.
Tensor walkable(Route &route, const Tensor &tensor, const Dims &dims);

// Copies row-major values to a tensor that has as many, in any dimensions.
void store(Route &route, const Tensor &values, const Tensor &target);

// A formula gives two values, as two sums cost little more than one.
struct Pair {
    float first = 0, second = 0;
};

// A formula runs on a tile: some elements of each input, one after another in memory.
constexpr int tile_size = 1024;
struct Totals {
    std::array<float, tile_size> firsts{}, seconds{};
};
using TileFormula = std::function<void(const float *const *inputs, int count, Totals &add_to)>;

template <class Formula, std::size_t... input>
TileFormula on_tiles(Formula formula, std::index_sequence<input...>) {
    return [formula](const float *const *inputs, int count, Totals &totals) {
        constexpr int lanes = 16;  // the compiler vectorizes only loops of a known length
        const float *const in[] = {inputs[input]...};
        int done = 0;
        for (; done + lanes <= count; done += lanes) {
            float firsts[lanes], seconds[lanes];
            for (int lane = 0; lane < lanes; ++lane) {
                const Pair pair{formula((in[input] + done)[lane]...)};
                firsts[lane] = pair.first, seconds[lane] = pair.second;
            }
            for (int lane = 0; lane < lanes; ++lane) (&totals.firsts[done])[lane] += firsts[lane];
            for (int lane = 0; lane < lanes; ++lane) (&totals.seconds[done])[lane] += seconds[lane];
        }
        for (; done < count; ++done) {
            const Pair pair{formula(in[input][done]...)};
            totals.firsts[done] += pair.first, totals.seconds[done] += pair.second;
        }
    };
}

void compute_by_tiles(Route &, std::vector<Tensor> inputs, TileFormula, const Tensor &result);
std::pair<Tensor, Tensor> add_up_by_tiles(Route &, std::vector<Tensor> inputs, TileFormula,
                                          const Dims &dims, double factor);

// Adds a step that writes a formula of the inputs' elements to `result`, which may be an input.
// All have one rank, and are broadcast to the dimensions of the first.
template <std::size_t count, class Formula>
void compute(Route &route, const Tensor (&inputs)[count], Formula formula, const Tensor &result) {
    compute_by_tiles(route, {inputs, inputs + count},
                     on_tiles(formula, std::make_index_sequence<count>()), result);
}

// Adds a step that sums such a formula down to `dims` in double precision, and multiplies by
// `factor`. It gives two row-major tensors, of which the second is 0 unless the formula has a Pair.
template <std::size_t count, class Formula>
std::pair<Tensor, Tensor> add_up(Route &route, const Tensor (&inputs)[count], Formula formula,
                                 const Dims &dims, double factor = 1) {
    return add_up_by_tiles(route, {inputs, inputs + count},
                           on_tiles(formula, std::make_index_sequence<count>()), dims, factor);
}

}  // namespace dnnl::routes
