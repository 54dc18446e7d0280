// AvgPoolBackward crashes without the optional attribute `src_shape`, even if the dimensions of its
// output are known. The attribute is set to them.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::pooling_source_shape {

bool strikes(const Subgraph &, const OpNotes &op) {
    return op.kind == Kind::AvgPoolBackward && op.get<Dims>(op::attr::src_shape).empty();
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    graph.own(op).attributes[op::attr::src_shape] = graph.dims(op.outputs[0]);
    add_ops(route, graph);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::pooling_source_shape
