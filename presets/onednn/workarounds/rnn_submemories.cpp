// An RNN follows the strides of a submemory, but in places ignores its offset. It gets the same
// bytes with none.
// Releases: >=3.2
#include "idle_strides.hpp"
#include "rnn.hpp"

namespace dnnl::workarounds::rnn_submemories {

bool strikes(const Operation &op) {
    return std::any_of(op.tensors.begin(), op.tensors.end(),
                       [](const auto &entry) { return entry.second.layout.offset != 0; });
}

// With the strides that the kernel will see, since other workarounds judge by them.
Tensor without_offset(int key, const Tensor &tensor) {
    const Layout &layout = tensor.layout;
    const memory::desc md(layout.dims, memory::data_type(layout.type), layout.strides);
    const Role role = is_weights(key) ? Role::weights : Role::other;
    return tensor.viewed(with_strides_for(dnnl_rnn, role, md, md), layout.first_byte());
}

// With a batch of 1, an idle stride of the submemory may have decided whether its steps are one
// matrix. Packed weights and int8 kernels hold to that, so a copy must give the same answer.
Changes with_the_same_products(const Operation &op) {
    return changes_of(op, [&](int key, const Layout &layout) -> std::optional<memory::desc> {
        if (key != DNNL_ARG_SRC_LAYER && key != DNNL_ARG_DST_LAYER) return as_it_is;
        const Dims &dims = layout.dims;
        const dnnl_dim_t rows = is_one_matrix(layout) ? dims[1] : dims[1] + 1;
        return memory::desc(dims, memory::data_type(layout.type), {rows * dims[2], dims[2], 1});
    });
}

void reroute(Route &route, Operation op) {
    const Changes fallback = with_the_same_products(op);
    Changes copies;
    for (auto &[key, tensor] : op.tensors) {
        const Layout &layout = tensor.layout;
        if (layout.offset == 0) continue;
        if (layout.is_plain()) tensor = without_offset(key, tensor);
        else copies.emplace(key, without_gaps(layout));
    }
    if (!op.describe()) copies.insert(fallback.begin(), fallback.end());
    add_on_copies(route, op, copies);
}

const Workaround entry("ignores the offset of a layout", {{dnnl_rnn}}, strikes, reroute);

}  // namespace dnnl::workarounds::rnn_submemories
