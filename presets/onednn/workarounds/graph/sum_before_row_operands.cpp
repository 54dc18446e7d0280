// A binary op makes an Add after it a sum post-op, and then misplaces the second of two later
// operands that are one row each. That op runs apart.
// Releases: >=3.13
#include "../../routes/graph/post_ops.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::sum_before_row_operands {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (!op.is_binary() || !graph.is_fed(op)) return false;
    for (const OpNotes &base : graph.ops) {
        if (!base.is_binary() || is_post_op(graph, base)) continue;
        const Dims result = graph.dims(base.outputs[0]);
        bool has_sum = false;
        int rows = 0;
        for (const OpNotes *each : post_ops_of(graph, base)) {
            if (!each->is_binary()) continue;
            const Dims operand = dims_of(graph.operand_of(*each));
            const bool is_row = elements(operand) > 1 && elements(operand) == operand.back();
            if (has_sum && is_row && operand != result && ++rows == 2 && each->id == op.id)
                return true;
            has_sum |= each->kind == Kind::Add && elements(operand) == elements(result);
        }
    }
    return false;
}

const Workaround workaround(strikes, split_before);

}  // namespace dnnl::graph_routes::sum_before_row_operands
