// Which descriptors need a stand-in, and the arguments that it is made from.
#include <algorithm>
#include <numeric>
#include <string_view>

#include "hooks.hpp"
#include "signature.hpp"

namespace dnnl::guards {
namespace {

bool is_known_strided(const Layout &layout) {
    return layout.format == Layout::Format::strided && !layout.is_runtime && !layout.is_empty();
}

// Matrix products take leading dimensions, and an RNN asks for gaps in its weights.
bool handles_gaps(dnnl_primitive_kind_t kind, int key) {
    if (kind == dnnl_matmul)
        return key == DNNL_ARG_SRC || key == DNNL_ARG_WEIGHTS || key == DNNL_ARG_DST;
    const int forward_key = key & ~(DNNL_ARG_DIFF_WEIGHTS ^ DNNL_ARG_WEIGHTS);
    return kind == dnnl_rnn && forward_key >= DNNL_ARG_WEIGHTS_0
           && forward_key <= DNNL_ARG_WEIGHTS_3;
}

memory::desc row_major(const Layout &layout) {
    return {layout.dims, memory::data_type(layout.type), memory::dims()};
}

memory::desc without_gaps(const Layout &layout) {
    const auto type = memory::data_type(layout.type);
    if (!layout.is_plain()) {
        // A tag is the only way to describe blocks.
        for (int tag = dnnl_a; tag < dnnl_format_tag_last; ++tag) {
            const memory::desc md(layout.dims, type, memory::format_tag(tag), /*allow_empty=*/true);
            if (md && md.get_inner_blks() == layout.block_sizes
                && md.get_inner_idxs() == layout.block_dims)
                return md;
        }
        return row_major(layout);
    }
    std::vector<std::size_t> order(layout.dims.size());
    std::iota(order.rbegin(), order.rend(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
        return layout.strides[left] < layout.strides[right];
    });
    Dims strides(order.size());
    dnnl_dim_t stride = 1;
    for (const std::size_t dim : order) stride = (strides[dim] = stride) * layout.dims[dim];
    return {layout.dims, type, strides};
}

void append_binary(post_ops &to, const post_ops &from, int index) {
    algorithm how;
    memory::desc operand;
#if DNNL_VERSION_MINOR >= 9
    if (is_select(from.get(), index)) {
        memory::desc condition;
        from.get_params_binary(index, how, operand, condition);
        return to.append_binary(how, regular("", operand), regular("", condition));
    }
#endif
    from.get_params_binary(index, how, operand);
    to.append_binary(how, regular("", operand));
}

// oneDNN cannot change a post-op, so all of them are appended anew.
void append(post_ops &to, const post_ops &from, int index) {
    float alpha, beta;
    int number;
    algorithm how;
    memory::data_type weights, bias, dst;
    memory::dim kernel, stride, padding;
    switch (from.kind(index)) {
    case primitive::kind::binary:
        return append_binary(to, from, index);
    case primitive::kind::sum:
        from.get_params_sum(index, alpha, number, dst);
        return to.append_sum(alpha, number, dst);
    case primitive::kind::eltwise:
        from.get_params_eltwise(index, how, alpha, beta);
        return to.append_eltwise(how, alpha, beta);
    case primitive::kind::prelu:
        from.get_params_prelu(index, number);
        return to.append_prelu(number);
    default:
        from.get_params_dw(index, weights, bias, dst, kernel, stride, padding);
        return to.append_dw(weights, bias, dst, kernel, stride, padding);
    }
}

}  // namespace

// A forward and a backward pass need not both have a stand-in, so the workspace must not change.
void match_workspace(const primitive_desc_base &stand_in, const primitive_desc_base &pd) {
    if (!stand_in || pd.get_kind() == primitive::kind::pooling) return;
    while (stand_in.workspace_desc() != pd.workspace_desc())
        if (dnnl_primitive_desc_next_impl(stand_in.get()) != dnnl_success) return;
}

bool needs_stand_in(const primitive_desc_base &pd) {
    if (!pd || pd.get_engine().get_kind() != engine::kind::cpu) return false;
    const Signature signature(pd.get(), nullptr);
    return std::any_of(signature.slots.begin(), signature.slots.end(), [&](const Slot &slot) {
        const Layout &layout = slot.expected;
        if (!is_known_strided(layout)) return false;
        // An AUGRU reads its attention as row-major, whatever the descriptor says.
        const bool is_attention =
            slot.key == DNNL_ARG_AUGRU_ATTENTION || slot.key == DNNL_ARG_DIFF_AUGRU_ATTENTION;
        if (is_attention) return !dnnl_memory_desc_equal(layout.handle, row_major(layout).get());
        return layout.offset != 0 || (layout.has_gaps() && !handles_gaps(signature.kind, slot.key));
    });
}

memory::desc regular(const char *name, const memory::desc &md) {
    const Layout layout(md.get(/*allow_empty=*/true));
    if (!is_known_strided(layout)) return md;
    if (std::string_view(name).find("attention") != std::string_view::npos)
        return row_major(layout);
    return layout.offset != 0 || layout.has_gaps() ? without_gaps(layout) : md;
}

primitive_attr regular(const char *, const primitive_attr &attr) {
    const post_ops from = attr.get_post_ops();
    post_ops to;
    for (int index = 0; index < from.len(); ++index) append(to, from, index);
    primitive_attr copy = with_user_scratchpad(attr);
    copy.set_post_ops(to);
    return copy;
}

void use_stand_in(primitive_desc_base &hint) {
    if (const auto origin = origin_of(hint.get(/*allow_empty=*/true)); origin && origin->stand_in)
        hint = *origin->stand_in;
}

}  // namespace dnnl::guards
