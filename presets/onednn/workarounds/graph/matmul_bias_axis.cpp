// A BiasAdd after a MatMul becomes its bias, which runs along the last axis even if the format is
// NCX. Such a BiasAdd runs apart.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::matmul_bias_axis {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    return op.kind == Kind::BiasAdd && !is_channels_last(op) && graph.dims(op.inputs[0]).size() > 2
           && graph.base_of(op).kind == Kind::MatMul;
}

const Workaround workaround(strikes, split_before);

}  // namespace dnnl::graph_routes::matmul_bias_axis
