// An inner product that is built on a gemm takes the batch, and the output channel of the weights,
// for outermost unless it is innermost. It also miscomputes a gradient of the source that has the
// batch innermost. Such tensors are copied, with that dimension outermost.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::inner_product_batch_order {

Changes changes(const Operation &op) {
    return changes_of(op, [](int key, const Layout &layout) -> std::optional<memory::desc> {
        if (key != DNNL_ARG_SRC && key != DNNL_ARG_DIFF_SRC && !is_weights(key)) return as_it_is;
        Dims order = layout.stepping_order();
        const auto first = std::find(order.begin(), order.end(), 0);
        if (!layout.is_plain() || order.end() - first < 2) return as_it_is;
        if (first == order.begin() && key != DNNL_ARG_DIFF_SRC) return as_it_is;
        std::rotate(first, first + 1, order.end());
        return in_order(layout.dims, layout.type, order);
    });
}

const Workaround entry("misreads the order of a tensor", {{dnnl_inner_product}, "gemm"},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::inner_product_batch_order
