// These find the place in a post-op's operand only if the result is row-major or channels-last, and
// neither is padded. The post-ops are applied apart.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::operand_in_unusual_layout {

bool strikes(const Operation &op) {
    if (!op.any_operand([](const Layout &) { return true; })) return false;
    const Layout &dst = op.dst();
    if (!dst.is_plain()) return op.kind == dnnl_softmax && dst.is_padded();
    if (op.is_reference() && op.kind != dnnl_softmax) return false;
    if (op.any_operand([](const Layout &operand) { return operand.is_padded(); })) return true;
    // With one channel, a layer normalization may take either layout for the other.
    if (op.kind == dnnl_layer_normalization && dst.dims.size() > 2 && dst.dims[1] == 1) return true;
    Dims order = dst.stepping_order();
    if (!order.empty() && order.front() == 1) order.erase(order.begin());
    return !std::is_sorted(order.rbegin(), order.rend());
}

const Workaround entry("misplaces a post-op's operand",
                       {{dnnl_binary, dnnl_layer_normalization, dnnl_softmax}}, strikes,
                       unfuse_post_ops);

}  // namespace dnnl::workarounds::operand_in_unusual_layout
