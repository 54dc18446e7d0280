// PReLU and its backward op crash as they move the channels of a vector from last to second. A
// vector is the same in both formats, so they are told NCX.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::prelu_of_a_vector {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    return op.is_any({Kind::PReLU, Kind::PReLUBackward}) && is_channels_last(op)
           && graph.dims(op.inputs[0]).size() == 1;
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    graph.own(op).attributes[op::attr::data_format] = std::string("NCX");
    add_ops(route, graph);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::prelu_of_a_vector
