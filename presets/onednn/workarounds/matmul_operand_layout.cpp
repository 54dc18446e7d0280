// A matmul looks up a post-op's operand by the place in a row-major result. Other operands are
// copied, and the post-ops of another result are applied apart.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::matmul_operand_layout {

Changes changes(const Operation &op) {
    return changes_of(op, [](int key, const Layout &layout) -> std::optional<memory::desc> {
        if (is_operand(key)) return row_major(layout);
        return as_it_is;
    });
}

bool misplaces_all(const Operation &op) {
    return op.dst().is_known_strided() && !is_row_major(op.dst())
           && op.any_operand([](const Layout &operand) { return operand.elements() > 1; });
}

bool strikes(const Operation &op) {
    return !op.is_reference() && (misplaces_all(op) || !changes(op).empty());
}

void reroute(Route &route, Operation op) {
    if (misplaces_all(op)) unfuse_post_ops(route, op);
    else OnCopies<changes>::reroute(route, op);
}

const Workaround entry("misplaces a post-op's operand", {{dnnl_matmul}}, strikes, reroute);

}  // namespace dnnl::workarounds::matmul_operand_layout
