// Fused into a matmul, the zero points of compressed weights meet the faults of that primitive:
// s32 ones crash it before AVX-512, and 4-bit ones are misread beside 8-bit weights. They are
// copied to 8 bits. If one does not fit, the op that has them runs by itself.
// Releases: >=3.13
#include "../../routes/copies.hpp"
#include "../../routes/graph/workaround.hpp"
#include "../../routes/zero_points.hpp"

namespace dnnl::graph_routes::grouped_zero_points {

using Type = logical_tensor::data_type;

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (op.kind != Kind::DynamicDequantize || op.inputs.size() < 3) return false;
    if (op.get<std::string>(op::attr::qtype) != "per_group") return false;
    const Use use = graph.first_use_of(op.outputs[0]);
    if (!use.op || use.op->kind != Kind::MatMul || use.index != 1) return false;
    if (op.inputs[2].get_data_type() == Type::s32)
        return !routes::has_isa(dnnl_cpu_isa_avx512_core);
    return is_packed(op.inputs[2]) && !is_packed(op.inputs[0]);
}

dnnl_data_type_t narrow_type(const OpNotes &op) {
    if (is_packed(op.inputs[2])) return dnnl_s8;
    return routes::type_for_zero_points(dnnl_data_type_t(op.inputs[0].get_data_type()));
}

void add_narrowed(Route &route, Subgraph graph, const Ops &struck) {
    for (const OpNotes &op : struck) {
        const logical_tensor &given = op.inputs[2];
        const logical_tensor narrow = graph.add_tensor(Type(narrow_type(op)), graph.dims(given));
        place_in_scratchpad(route, graph, narrow);
        routes::copy(route, graph.argument(given), graph.argument(narrow));
        graph.own(op).inputs[2] = narrow;
    }
    add_ops(route, graph);
}

// One choice for all such ops, as a choice for each would double the partitions to compile.
void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    Ops struck;
    std::vector<std::pair<routes::Tensor, dnnl_data_type_t>> wide;
    for (const OpNotes &each : graph.ops) {
        if (!strikes(graph, each)) continue;
        struck.push_back(each);
        if (!is_packed(each.inputs[2]))
            wide.emplace_back(graph.argument(each.inputs[2]), narrow_type(each));
    }
    if (wide.empty()) return add_narrowed(route, graph, struck);
    const auto fit = [wide](const routes::Frame &frame) {
        return std::all_of(wide.begin(), wide.end(), [&](const auto &each) {
            return routes::all_fit(frame, each.first, each.second);
        });
    };
    route.add_choice(
        fit, [&] { add_narrowed(route, graph, struck); }, [&] { split_after(route, graph, op); });
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::grouped_zero_points
