// Which descriptors need a stand-in, and the arguments that it is made from.
#include <algorithm>
#include <numeric>
#include <string_view>

#include "hooks.hpp"
#include "signature.hpp"

namespace dnnl::guards {
namespace {

constexpr std::string_view operand_name = "src1_desc";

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

// Whatever their descriptors say: an AUGRU's attention, and a matmul's result and post-op operands
// when it looks the one up by its place in the other.
bool is_read_as_row_major(const Signature &signature, int key) {
    if (signature.kind == dnnl_rnn)
        return key == DNNL_ARG_AUGRU_ATTENTION || key == DNNL_ARG_DIFF_AUGRU_ATTENTION;
    const int first_operand = DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE;
    return signature.kind == dnnl_matmul && signature.slots.back().key >= first_operand
           && (key == DNNL_ARG_DST || key >= first_operand);
}

memory::desc row_major(const Layout &layout) {
    return {layout.dims, memory::data_type(layout.type), memory::dims()};
}

// The dimensions that take steps, innermost first.
Dims stepping_order(const Layout &layout) {
    Dims order;
    for (std::size_t dim = 0; dim < layout.dims.size(); ++dim)
        if (layout.dims[dim] > 1) order.push_back(dim);
    std::stable_sort(order.begin(), order.end(), [&](dnnl_dim_t left, dnnl_dim_t right) {
        return layout.strides[left] < layout.strides[right];
    });
    return order;
}

// These walk all their data tensors with the offsets of one.
bool has_one_walk(const Signature &signature) {
    const Slot *dst = signature.find(DNNL_ARG_DST);
    if (signature.kind == dnnl_binary) return dst && bits_of(dst->expected.type) == 8;
    if (signature.kind == dnnl_layer_normalization) return true;
    const Slot *gradient = signature.find(DNNL_ARG_DIFF_SRC);
    const auto kind = signature.kind;
    return gradient && !gradient->expected.is_empty()
           && (kind == dnnl_lrn || kind == dnnl_prelu || kind == dnnl_softmax);
}

// A matmul finds its way through a batch that has a dimension of size 1 only if the matrices
// follow one another.
bool has_scattered_batch(const Layout &layout) {
    const std::size_t rank = layout.dims.size();
    const auto batch_end = layout.dims.end() - 2;
    if (!layout.is_plain() || rank < 4 || std::find(layout.dims.begin(), batch_end, 1) == batch_end)
        return false;
    const Dims strides = row_major(layout).get_strides();
    for (std::size_t dim = 0; dim < rank - 2; ++dim)
        if (layout.dims[dim] > 1 && (layout.strides[dim] != strides[dim] || layout.has_gaps()))
            return true;
    return false;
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

void append_binary(post_ops &to, const post_ops &from, int index, primitive::kind kind) {
    algorithm how;
    memory::desc operand;
#if DNNL_VERSION_MINOR >= 9
    if (is_select(from.get(), index)) {
        memory::desc condition;
        from.get_params_binary(index, how, operand, condition);
        return to.append_binary(how, regular(kind, operand_name, operand),
                                regular(kind, operand_name, condition));
    }
#endif
    from.get_params_binary(index, how, operand);
    to.append_binary(how, regular(kind, operand_name, operand));
}

// oneDNN cannot change a post-op, so all of them are appended anew.
void append(post_ops &to, const post_ops &from, int index, primitive::kind kind) {
    float alpha, beta;
    int number;
    algorithm how;
    memory::data_type weights, bias, dst;
    memory::dim kernel, stride, padding;
    switch (from.kind(index)) {
    case primitive::kind::binary:
        return append_binary(to, from, index, kind);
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

memory::desc with_stacked_batch(const memory::desc &md) {
    const Layout layout(md.get(/*allow_empty=*/true));
    if (!is_known_strided(layout) || !layout.is_plain() || layout.offset != 0 || layout.has_trailer)
        return md;
    Dims strides = layout.strides;
    dnnl_dim_t span = 1;
    for (std::size_t dim = strides.size(); dim-- > 0;) {
        if (layout.dims[dim] > 1) span = std::max(span, strides[dim] * layout.dims[dim]);
        else if (dim + 2 < strides.size()) strides[dim] = span;
    }
    return strides == layout.strides ? md : memory::desc(layout.dims, md.get_data_type(), strides);
}

bool mixes_layouts(const primitive_desc_base &pd) {
    if (!pd || pd.get_engine().get_kind() != engine::kind::cpu) return false;
    const Signature signature(pd.get(), nullptr);
    if (!has_one_walk(signature)) return false;
    const Layout *first = nullptr;
    for (const int key : {DNNL_ARG_SRC, DNNL_ARG_DST, DNNL_ARG_DIFF_SRC, DNNL_ARG_DIFF_DST}) {
        const Slot *slot = signature.find(key);
        if (!slot || !is_known_strided(slot->expected)) continue;
        const Layout &layout = slot->expected;
        if (!first) first = &layout;
        if (layout.dims == first->dims
            && (layout.block_sizes != first->block_sizes || layout.block_dims != first->block_dims
                || stepping_order(layout) != stepping_order(*first)))
            return true;
    }
    return false;
}

memory::desc row_major_if(bool wanted, const memory::desc &md) {
    const Layout layout(md.get(/*allow_empty=*/true));
    return wanted && is_known_strided(layout) ? row_major(layout) : md;
}

bool needs_stand_in(const primitive_desc_base &pd) {
    if (!pd || pd.get_engine().get_kind() != engine::kind::cpu) return false;
    const Signature signature(pd.get(), nullptr);
    return std::any_of(signature.slots.begin(), signature.slots.end(), [&](const Slot &slot) {
        const Layout &layout = slot.expected;
        if (!is_known_strided(layout)) return false;
        if (signature.kind == dnnl_matmul && has_scattered_batch(layout)) return true;
        if (is_read_as_row_major(signature, slot.key))
            return !dnnl_memory_desc_equal(layout.handle, row_major(layout).get());
        return layout.offset != 0 || (layout.has_gaps() && !handles_gaps(signature.kind, slot.key));
    });
}

memory::desc regular(primitive::kind kind, std::string_view name, const memory::desc &md) {
    const Layout layout(md.get(/*allow_empty=*/true));
    if (!is_known_strided(layout)) return md;
    const bool meets_operand = name == "dst_desc" || name == operand_name;
    const bool is_matmul = kind == primitive::kind::matmul;
    if (is_matmul ? meets_operand || has_scattered_batch(layout)
                  : name.find("attention") != name.npos)
        return row_major(layout);
    const bool is_irregular = layout.offset != 0 || layout.has_gaps();
    const memory::desc gapless = is_irregular ? without_gaps(layout) : md;
    return is_matmul ? with_stacked_batch(gapless) : gapless;
}

primitive_attr regular(primitive::kind kind, std::string_view, const primitive_attr &attr) {
    const post_ops from = attr.get_post_ops();
    post_ops to;
    for (int index = 0; index < from.len(); ++index) append(to, from, index, kind);
    primitive_attr copy = with_user_scratchpad(attr);
    copy.set_post_ops(to);
    return copy;
}

void use_stand_in(primitive_desc_base &hint) {
    if (const auto origin = origin_of(hint.get(/*allow_empty=*/true)); origin && origin->stand_in)
        hint = *origin->stand_in;
}

}  // namespace dnnl::guards
