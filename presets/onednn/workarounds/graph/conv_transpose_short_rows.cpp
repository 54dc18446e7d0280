// A ConvTranspose whose result has rows shorter than its stride reads past the end of a fused
// operand. The binary op runs apart.
// Releases: >=3.13
#include "../../routes/graph/windows.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::conv_transpose_short_rows {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    const OpNotes &base = graph.base_of(op);
    if (!op.is_binary() || base.kind != Kind::ConvTranspose) return false;
    const Dims result = spatial_dims(base, graph.dims(base.outputs[0]));
    return result.back() < base.get<Dims>(op::attr::strides)[result.size() - 1];
}

const Workaround workaround(strikes, split_before);

}  // namespace dnnl::graph_routes::conv_transpose_short_rows
