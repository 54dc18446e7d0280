// Primitives take their statistics, scales, shifts and zero points as plain arrays, and graph ops
// pass them on without a look at their strides. Those that are not row-major are copied.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::strided_tables {

LogicalTensors strided_tables_of(const Subgraph &graph, const OpNotes &op) {
    const bool is_backward = op.is_any({Kind::BatchNormTrainingBackward, Kind::LayerNormBackward});
    const bool has_tables = is_backward || is_quantization(op) || is_dequantization(op)
                            || op.is_any({Kind::BatchNormInference, Kind::BatchNormForwardTraining,
                                          Kind::LayerNorm, GroupNorm, RMSNorm});
    if (!has_tables) return {};
    LogicalTensors tables(op.inputs.begin() + 1 + is_backward, op.inputs.end());
    tables.insert(tables.end(), op.outputs.begin() + 1, op.outputs.end());
    const auto is_sound = [&](const logical_tensor &each) { return is_row_major(graph[each]); };
    tables.erase(std::remove_if(tables.begin(), tables.end(), is_sound), tables.end());
    return tables;
}

using Copies = OnRowMajor<strided_tables_of>;
const Workaround workaround(Copies::strikes, Copies::reroute);

}  // namespace dnnl::graph_routes::strided_tables
