// Fused into a bf16 matmul, the groups of transposed weights meet the fault of that primitive for
// some sizes. The op that has them runs by itself.
// Releases: >=3.13
#include "../../native/release.hpp"
#include "../../routes/graph/workaround.hpp"
#include "../../routes/weight_groups.hpp"

#if ONEDNN_AT_LEAST(3, 7)  // which brought groups
namespace dnnl::graph_routes::transposed_groups {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (op.kind != Kind::DynamicDequantize || op.get<std::string>(op::attr::qtype) != "per_group")
        return false;
    const Use use = graph.first_use_of(op.outputs[0]);
    if (!use.op || use.op->kind != Kind::MatMul || use.index != 1) return false;
    if (!routes::has_isa(dnnl_cpu_isa_avx512_core_bf16)
        || op.outputs[0].get_data_type() != logical_tensor::data_type::bf16)
        return false;
    const bool is_swapped = use.op->get<bool>(op::attr::transpose_b);
    if (!is_swapped && is_row_major(graph[op.inputs[0]])) return false;
    const int axis = is_swapped ? -1 : -2;
    const Dim group = op.get<Dims>(op::attr::group_shape).end()[axis];
    const Dim k = graph.dims(op.inputs[0]).end()[axis];
    return routes::straddles_blocks(group, k) || routes::is_one_ragged_group(group, k);
}

const Workaround workaround(strikes, split_after);

}  // namespace dnnl::graph_routes::transposed_groups
#endif
