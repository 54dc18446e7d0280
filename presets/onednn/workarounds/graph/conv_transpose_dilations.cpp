// ConvTransposeBackwardData ignores its dilations. A Convolution with the same weights runs in its
// place.
// Releases: >=3.13
#include "../../routes/graph/windows.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::conv_transpose_dilations {

bool strikes(const Subgraph &, const OpNotes &op) {
    const Dims dilations = op.get<Dims>(op::attr::dilations);
    return op.kind == Kind::ConvTransposeBackwardData && dilations != Dims(dilations.size(), 1);
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    OpNotes &forward = graph.own(op);
    state_padding(forward, graph.dims(op.inputs[1]));
    const bool is_spatial_first = op.get<std::string>(op::attr::weights_format, "XOI")[0] == 'X';
    forward.kind = Kind::Convolution;
    forward.attributes[op::attr::weights_format] = std::string(is_spatial_first ? "XIO" : "OIX");
    forward.attributes.erase(op::attr::output_padding);
    add_ops(route, graph);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::conv_transpose_dilations
