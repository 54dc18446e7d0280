// oneDNN skips an op on an empty batch, and so leaves the gradients of its weights as they were.
// They are set to zero instead.
// Releases: >=3.13
#include <cstring>

#include "../../graph_guards/logical_tensor.hpp"
#include "../../routes/copies.hpp"
#include "direct_calls.hpp"

namespace dnnl::graph_guards {

bool gives_zeros(const Ops &ops, const KnownShapes &known) {
    return any_op(ops, [&](const OpNotes &op) {
        const auto first = op.inputs.empty() ? known.end() : known.find(op.inputs[0].get_id());
        return first != known.end() && sums_empty_batch(op, first->second);
    });
}

void write_zeros(const logical_tensor &output, void *data, stream &queue) {
    if (reach_of(output) == 0) return;
    if (!has_gaps(output)) std::memset(data, 0, reach_of(output));
    else routes::fill_with_zeros(queue, {desc_of(output), queue.get_engine(), data});
}

}  // namespace dnnl::graph_guards
