// An inner product flattens its source and its weights, which must have their dimensions in one
// order. With one output channel, or a batch of one, it fails to see that they do not. The weights
// are copied to the order of the source.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::inner_product_order {

Changes changes(const Operation &op) {
    const int key = op.has(DNNL_ARG_WEIGHTS) ? DNNL_ARG_WEIGHTS : DNNL_ARG_DIFF_WEIGHTS;
    const Layout &weights = op[key];
    if (op.is_reference() || !weights.is_plain() || !op.src().is_plain()) return {};
    const auto flattened = [](Dims order) {
        order.erase(std::remove(order.begin(), order.end(), 0), order.end());
        return order;
    };
    Dims order = flattened(op.src().stepping_order());
    if (order == flattened(weights.stepping_order())) return {};
    order.push_back(0);
    return {{key, in_order(weights.dims, weights.type, order)}};
}

const Workaround entry("misreads the order of the weights", {{dnnl_inner_product}},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::inner_product_order
