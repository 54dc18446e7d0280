// The search for fusions crashes on a Convolution of dequantized data whose weights come from no
// op. A Wildcard is added to produce them, and its partition is left out.
// Releases: >=3.13
#include "direct_calls.hpp"

namespace dnnl::graph_guards {

Ops producers_of_weights(const Ops &ops) {
    Ops added;
    std::size_t id = 0;
    const auto has_id = [&](const OpNotes &op) { return op.id == id; };
    for (const OpNotes &each : ops) {
        if (each.kind != op::kind::Convolution) continue;
        const auto dequantizes_data = [&](const OpNotes &op) {
            return op.kind == op::kind::Dequantize && op.writes(each.inputs[0]);
        };
        const auto makes_weights = [&](const OpNotes &op) { return op.writes(each.inputs[1]); };
        if (!any_op(ops, dequantizes_data) || any_op(ops, makes_weights)
            || any_op(added, makes_weights))
            continue;
        while (any_op(ops, has_id)) ++id;
        added.push_back({id++, op::kind::Wildcard, "", {}, {each.inputs[1]}});
    }
    return added;
}

}  // namespace dnnl::graph_guards
