// The AVX2 matmul loads s32 zero points for the weights' columns with an instruction of AVX-512. It
// gets them in 8 bits. If one does not fit, it gets the real values of the weights.
// Releases: >=3.11
#include "../routes/zero_points.hpp"
#include "matmul.hpp"

namespace dnnl::workarounds::matmul_wide_zero_points {

bool strikes(const Operation &op) {
    return loads_rows_of_zero_points(op) && op.zero_points_of(DNNL_ARG_WEIGHTS)->type == dnnl_s32;
}

void reroute(Route &route, Operation op) {
    if (op.is_runtime()) return route.add_at_each_run(op);
    const Table &given = op.tables.at(weights_zero_points);
    const dnnl_dim_t count = op.count_of(given.values);
    const Tensor wide = given.data.viewed({{count}, memory::data_type::s32, Dims()});
    const dnnl_data_type_t type = type_for_zero_points(op[DNNL_ARG_WEIGHTS].type);
    const auto fit = [wide, type](const Frame &frame) { return all_fit(frame, wide, type); };
    const auto add_narrowed = [&] {
        Operation narrowed = op;
        Table &table = narrowed.tables.at(weights_zero_points);
        table.values.type = type;
        table.data = converted(route, wide, in_type(wide.layout, type));
        route.add(narrowed);
    };
    route.add_choice(fit, add_narrowed, [&] { add_dequantized(route, op); });
}

const Workaround entry("uses an instruction that the CPU lacks", {{dnnl_matmul}, "brg_matmul:avx2"},
                       strikes, reroute);

}  // namespace dnnl::workarounds::matmul_wide_zero_points
