// Without the outputs diff_gamma and diff_beta, BatchNormTrainingBackward treats the batch's
// statistics as constants, which gives the gradient of inference. The op gets those outputs in the
// scratchpad, and a gamma of ones, as the manual has it.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::batch_norm_source_gradient {

bool strikes(const Subgraph &, const OpNotes &op) {
    return op.kind == Kind::BatchNormTrainingBackward && op.outputs.size() == 1;
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    const Dims channels = graph.dims(op.inputs[2]);
    OpNotes &whole = graph.own(op);
    whole.inputs.erase(whole.inputs.begin() + 4, whole.inputs.end());
    whole.inputs.push_back(add_constant(route, graph, std::vector<float>(channels[0], 1)));
    while (whole.outputs.size() < 3) {
        whole.outputs.push_back(graph.add_tensor(logical_tensor::data_type::f32, channels));
        place_in_scratchpad(route, graph, whole.outputs.back());
    }
    add_ops(route, graph);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::batch_norm_source_gradient
