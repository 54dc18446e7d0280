// Which layouts oneDNN accepts and then misreads, so that the descriptor needs a stand-in.
#include <algorithm>

#include "dense.hpp"
#include "regular.hpp"
#include "signature.hpp"

namespace dnnl::guards {
namespace {

// These walk all their data tensors with the offsets of one.
bool has_one_walk(const Signature &signature) {
    const auto kind = signature.kind;
    if (kind == dnnl_binary) return bits_of(signature.layout_of(DNNL_ARG_DST).type) == 8;
    if (kind == dnnl_layer_normalization) return true;
    return signature.is_backward
           && (kind == dnnl_lrn || kind == dnnl_prelu || kind == dnnl_softmax);
}

bool is_walked_alike(const Layout &one, const Layout &other) {
    return one.block_sizes == other.block_sizes && one.block_dims == other.block_dims
           && one.stepping_order() == other.stepping_order();
}

bool mixes_layouts(const Signature &signature) {
    const Layout *first = nullptr;
    for (const int key : {DNNL_ARG_SRC, DNNL_ARG_DST, DNNL_ARG_DIFF_SRC, DNNL_ARG_DIFF_DST}) {
        const Slot *slot = signature.find(key);
        if (!slot || !slot->expected.is_known_strided()) continue;
        if (!first) first = &slot->expected;
        if (slot->expected.dims == first->dims && !is_walked_alike(slot->expected, *first))
            return true;
    }
    return false;
}

// It writes the gradient of the weights with the offsets of the weights.
bool mixes_prelu_weights(const Signature &signature) {
    return signature.kind == dnnl_prelu && signature.is_backward
           && !is_walked_alike(signature.layout_of(DNNL_ARG_WEIGHTS),
                               signature.layout_of(DNNL_ARG_DIFF_WEIGHTS));
}

// These find the place in a post-op operand only for the usual layouts of the result.
bool loses_operand(const Signature &signature) {
    const auto kind = signature.kind;
    const bool is_softmax = kind == dnnl_softmax;
    if (!signature.has_post_op_operand()
        || (!is_softmax && kind != dnnl_binary && kind != dnnl_layer_normalization))
        return false;
    const Layout &dst = signature.layout_of(DNNL_ARG_DST);
    if (!dst.is_plain()) return is_softmax && dst.is_padded();
    for (const Slot &slot : signature.slots)
        if (slot.is_post_op_operand() && slot.expected.is_padded()) return true;
    // Row-major or channels-last: the other dimensions are in order, and the batch is outermost.
    Dims order = dst.stepping_order();
    if (!order.empty() && order.front() == 1) order.erase(order.begin());
    return !std::is_sorted(order.rbegin(), order.rend());
}

bool is_rnn_weights(int key) {
    const int forward_key = key & ~(DNNL_ARG_DIFF_WEIGHTS ^ DNNL_ARG_WEIGHTS);
    return forward_key >= DNNL_ARG_WEIGHTS_0 && forward_key <= DNNL_ARG_WEIGHTS_3;
}

bool is_misread_by_rnn(const Signature &signature, const Slot &slot) {
    const Layout &layout = slot.expected;
    // A backward pass takes the source for time-major if the destination is.
    if (signature.is_backward && slot.key == DNNL_ARG_SRC_LAYER
        && is_row_major(signature.layout_of(DNNL_ARG_DST_LAYER)))
        return !is_row_major(layout);
    if (is_rnn_weights(slot.key)) return layout.offset != 0;  // it asks for the gaps in these
    const bool is_attention =
        slot.key == DNNL_ARG_AUGRU_ATTENTION || slot.key == DNNL_ARG_DIFF_AUGRU_ATTENTION;
    return is_attention ? !is_row_major(layout) : layout.is_irregular();
}

bool is_misread_by_matmul(const Signature &signature, const Slot &slot) {
    const Layout &layout = slot.expected;
    if (has_scattered_batch(layout)) return true;
    // It looks up a post-op operand by the place in a row-major result.
    if (signature.has_post_op_operand() && (slot.key == DNNL_ARG_DST || slot.is_post_op_operand()))
        return !is_row_major(layout);
    if (slot.key == DNNL_ARG_BIAS) return !is_row_major(layout);
    return layout.is_packed() ? layout.is_irregular() : layout.offset != 0;
}

bool is_misread(const Signature &signature, const Slot &slot) {
    const Layout &layout = slot.expected;
    if (!layout.is_known_strided()) return false;
    switch (signature.kind) {
    case dnnl_rnn: return is_misread_by_rnn(signature, slot);
    case dnnl_matmul: return is_misread_by_matmul(signature, slot);
    // Copying between layouts is the job of the next three, and they seldom fail at it.
    case dnnl_concat: return false;
    case dnnl_reorder: return layout.is_packed() && layout.is_irregular();
    // Its f32 accumulator gets the destination's offset, but no room for it.
    case dnnl_sum: return slot.is_output && layout.type != dnnl_f32 && layout.is_irregular();
    default: return layout.is_irregular();
    }
}

}  // namespace

Remedy remedy_for(const primitive_desc_base &pd) {
    if (!pd || pd.get_engine().get_kind() != engine::kind::cpu) return Remedy::none;
    const Signature signature(pd.get(), nullptr);
    if (signature.has_empty_tensor) return Remedy::none;  // see empty_tensors.cpp
    if ((has_one_walk(signature) && mixes_layouts(signature)) || mixes_prelu_weights(signature)
        || loses_operand(signature))
        return Remedy::row_major;
    const auto is_it = [&](const Slot &slot) { return is_misread(signature, slot); };
    const bool any = std::any_of(signature.slots.begin(), signature.slots.end(), is_it);
    return any ? Remedy::gapless : Remedy::none;
}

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

}  // namespace dnnl::guards
