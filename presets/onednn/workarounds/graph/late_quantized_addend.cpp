// A quantized addend as large as the result becomes a sum post-op with its scale and zero point,
// which works only for the first addend of a product's own primitive. Any other is dequantized
// first.
// Releases: >=3.13
#include "../../routes/graph/post_ops.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::late_quantized_addend {

bool is_full_addend(const Subgraph &graph, const OpNotes &add) {
    return add.kind == Kind::Add && graph.dims(add.inputs[0]) == graph.dims(add.inputs[1]);
}

bool strikes(const Subgraph &graph, const OpNotes &op) {
    const OpNotes *add = graph.first_use_of(op.outputs[0]).op;
    if (!is_dequantization(op) || !add || !is_full_addend(graph, *add)) return false;
    const OpNotes &base = graph.base_of(*add);
    if (!is_product(base)) return false;
    for (const OpNotes *each : post_ops_of(graph, base))
        if (is_full_addend(graph, *each)) return each != add;
    return true;
}

const Workaround workaround(strikes, split_after);

}  // namespace dnnl::graph_routes::late_quantized_addend
