// Fused into a product or a reorder, zero points for each channel count as one for the whole
// tensor, and only the first is used. The op that has them runs by itself.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::channel_zero_points {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (!is_per_channel(op)) return false;
    if (!any_op(graph.ops, is_product) && !graph.count({Kind::Reorder})) return false;
    if (op.inputs.size() > 2) return elements(graph.dims(op.inputs[2])) > 1;
    const Dims points = op.get<Dims>(op::attr::zps);
    return !points.empty() && points != Dims(points.size(), points[0]);
}

const Workaround workaround(strikes, split_around);

}  // namespace dnnl::graph_routes::channel_zero_points
