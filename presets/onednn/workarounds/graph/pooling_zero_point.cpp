// A quantized AvgPool subtracts the source's zero point after the average, which is wrong where
// padding is counted. The source is dequantized first.
// Releases: >=3.13
#include "../../routes/graph/windows.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::pooling_zero_point {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    const Dims points = op.get<Dims>(op::attr::zps);
    if (!is_dequantization(op) || points == Dims(points.size())) return false;
    const OpNotes *pool = graph.first_use_of(op.outputs[0]).op;
    if (!pool || pool->kind != Kind::AvgPool || pool->get<bool>(op::attr::exclude_pad))
        return false;
    const Dims source = spatial_dims(*pool, graph.dims(op.outputs[0])), none(source.size());
    Dims kernel = pool->get<Dims>(op::attr::kernel);
    kernel.resize(source.size());
    const Padding padding = padding_of(*pool, source, kernel, false);
    return padding.before != none || padding.after != none;
}

const Workaround workaround(strikes, split_after);

}  // namespace dnnl::graph_routes::pooling_zero_point
