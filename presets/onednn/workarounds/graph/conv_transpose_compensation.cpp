// An int8 ConvTranspose corrects its sums for a source that is signed or has a zero point. It
// misplaces the correction along a row if the stride there is above 2, or is 2 in a row no longer
// than the kernel. The source is then dequantized first.
// Releases: >=3.13
#include "../../routes/graph/windows.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::conv_transpose_compensation {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    const Use use = graph.first_use_of(op.outputs[0]);
    if (!is_dequantization(op) || !use.op || use.op->kind != Kind::ConvTranspose || use.index != 0)
        return false;
    const Dims points = op.get<Dims>(op::attr::zps);
    const bool is_signed = op.inputs[0].get_data_type() == logical_tensor::data_type::s8;
    if (!is_signed && points == Dims(points.size())) return false;
    const Dims source = spatial_dims(*use.op, graph.dims(op.inputs[0]));
    const Dim stride = use.op->get<Dims>(op::attr::strides)[source.size() - 1];
    const Dim kernel = kernel_dims(*use.op, graph.dims(use.op->inputs[1])).back();
    return stride > 2 || (stride == 2 && source.back() <= kernel);
}

const Workaround workaround(strikes, split_after);

}  // namespace dnnl::graph_routes::conv_transpose_compensation
