#include "faulty_operands.hpp"

#include <algorithm>

#include "dense.hpp"

namespace dnnl::guards {
namespace {

const Layout &result_of(const Signature &signature) { return signature.layout_of(DNNL_ARG_DST); }

template <class Test>
bool any_operand(const Signature &signature, const Test &test) {
    return std::any_of(signature.slots.begin(), signature.slots.end(),
                       [&](const Slot &slot) { return slot.is_post_op_operand() && test(slot); });
}

// Whether some operand is neither one value nor as large as the result.
bool broadcasts_operand(const Signature &signature) {
    return any_operand(signature, [&](const Slot &slot) {
        return slot.expected.elements() > 1 && slot.expected.dims != result_of(signature).dims;
    });
}

bool is_one_row(const Layout &operand) {
    return operand.elements() > 1 && operand.elements() == operand.dims.back();
}

}  // namespace

// It walks an image of one pixel along the channels, and its operand as if along the pixels.
bool misplaces_channel_operand(const Signature &signature) {
    return has_operand_for_one_pixel(signature) && broadcasts_operand(signature);
}

bool has_operand_for_one_pixel(const Signature &signature) {
    if (!signature.has_post_op_operand()) return false;
    const Layout &dst = result_of(signature);
    return dst.dims.size() > 2 && dst.elements() == dst.dims[0] * dst.dims[1];
}

// It repeats an operand of one row rightly only among row-major tensors of a wide type.
bool misrepeats_row_operand(const Signature &signature) {
    const Layout &dst = result_of(signature);
    const bool is_usual = is_row_major(dst) && is_row_major(signature.layout_of(DNNL_ARG_SRC_1));
    if (dst.dims.size() < 3 || (is_usual && bits_of(dst.type) > 8)) return false;
    return any_operand(signature, [](const Slot &slot) { return is_one_row(slot.expected); });
}

// It turns channels-first data into blocks, but not an operand of the result's size.
bool overruns_operand(const Signature &signature) {
    return any_operand(signature, [&](const Slot &slot) {
        return slot.expected.dims == result_of(signature).dims
               && is_row_major(signature.layout_of(DNNL_ARG_SRC));
    });
}

// It swaps rows and columns to multiply transposed matrices by vectors, but not in an operand that
// is broadcast over part of the batch's results.
bool forgets_to_swap_operand(const Signature &signature) {
    const Layout &src = signature.layout_of(DNNL_ARG_SRC);
    const bool swaps =
        result_of(signature).dims.back() == 1 && src.is_plain() && src.strides.back() != 1;
    return swaps && broadcasts_operand(signature);
}

// It compiles the addressing of a broadcast operand from the batch's dimensions, even if they are
// not known yet.
bool fixes_operand_too_early(const Signature &signature) {
    const Layout &dst = result_of(signature);
    if (!dst.is_runtime || dst.dims.size() < 3) return false;
    const bool has_late_middle =
        std::count(dst.dims.begin() + 1, dst.dims.end() - 1, DNNL_RUNTIME_DIM_VAL) != 0;
    return any_operand(signature, [&](const Slot &slot) {
        if (slot.kind == Slot::Kind::values) return slot.values.mask != 0;
        return slot.expected.elements() > 1 && (!is_one_row(slot.expected) || has_late_middle);
    });
}

}  // namespace dnnl::guards
