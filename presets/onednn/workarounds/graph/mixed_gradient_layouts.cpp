// The backward ops of layer normalization and softmax step through their data and both gradients as
// if all had one layout. If the layouts differ, row-major copies are used.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::mixed_gradient_layouts {

LogicalTensors data_of(const OpNotes &op) { return {op.inputs[0], op.inputs[1], op.outputs[0]}; }

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (!op.is_any({Kind::LayerNormBackward, Kind::SoftMaxBackward, Kind::LogSoftmaxBackward}))
        return false;
    const LogicalTensors data = data_of(op);
    const auto is_odd = [&](const logical_tensor &each) { return !is_row_major(graph[each]); };
    const auto differs = [&](const logical_tensor &each) {
        return strides_of(graph[each]) != strides_of(graph[data[0]]);
    };
    return std::any_of(data.begin(), data.end(), is_odd)
           && std::any_of(data.begin(), data.end(), differs);
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    add_on_row_major(route, graph, data_of(op));
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::mixed_gradient_layouts
