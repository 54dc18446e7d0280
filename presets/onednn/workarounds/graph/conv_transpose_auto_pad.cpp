// The backward ops of ConvTranspose work out SAME_UPPER and SAME_LOWER as for a Convolution, so
// their padding differs from the forward op's. They are given that padding in numbers.
// Releases: >=3.13
#include "../../routes/graph/windows.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::conv_transpose_auto_pad {

bool strikes(const Subgraph &, const OpNotes &op) {
    return op.is_any({Kind::ConvTransposeBackwardData, Kind::ConvTransposeBackwardWeights})
           && op.get<std::string>(op::attr::auto_pad).rfind("SAME", 0) == 0;
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    const bool is_by_data = op.kind == Kind::ConvTransposeBackwardData;
    state_padding(graph.own(op), graph.dims(is_by_data ? op.inputs[1] : op.outputs[0]));
    add_ops(route, graph);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::conv_transpose_auto_pad
