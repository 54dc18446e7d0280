// The kernel for attention crashes as it is compiled if the scores are capped with a Tanh and the
// softmax gives its statistics. The second product runs apart.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::attention_capped_statistics {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    return op.kind == Kind::SoftMax && op.outputs.size() > 1 && is_attention(graph)
           && graph.count({Kind::Tanh}) != 0;
}

const Workaround workaround(strikes, split_after);

}  // namespace dnnl::graph_routes::attention_capped_statistics
