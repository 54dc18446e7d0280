// Before 3.11, LayerNorm misreads data that is not row-major. It is copied.
// Releases: ==3.2.*
#include "../../native/release.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::layer_norm_layouts {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    return op.kind == Kind::LayerNorm && !ONEDNN_AT_LEAST(3, 11)
           && !(is_row_major(graph[op.inputs[0]]) && is_row_major(graph[op.outputs[0]]));
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    add_on_row_major(route, graph, {op.inputs[0], op.outputs[0]});
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::layer_norm_layouts
