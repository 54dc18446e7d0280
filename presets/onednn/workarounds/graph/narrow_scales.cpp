// By itself, DynamicDequantize reads 16-bit scales for a tensor or for its channels as f32. It runs
// as a primitive with the scales converted.
// Releases: >=3.13
#include "../../routes/graph/primitives.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::narrow_scales {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    return op.kind == Kind::DynamicDequantize && graph.ops.size() == 1
           && op.inputs[1].get_data_type() != logical_tensor::data_type::f32
           && (op.get<std::string>(op::attr::qtype) != "per_group"
               || elements(graph.dims(op.inputs[1])) == 1);
}

const Workaround workaround(strikes, add_as_primitive);

}  // namespace dnnl::graph_routes::narrow_scales
