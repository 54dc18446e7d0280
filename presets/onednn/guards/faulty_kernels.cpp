// Implementations that accept a problem and then get it wrong. The next one in oneDNN's list runs.
#include <algorithm>
#include <string_view>

#include "hooks.hpp"
#include "signature.hpp"

namespace dnnl::guards {
namespace {

// The int8 GEMM convolution reads its weights with the output channel innermost. It also accepts
// them row-major, when an image of one pixel hides that its channels are last.
bool misreads_weights(const primitive_desc_base &pd) {
    const memory::desc md = pd.weights_desc(0);
    const Layout weights(md.get());
    const int data_rank = std::max(pd.dst_desc(0).get_ndims(), pd.diff_dst_desc(0).get_ndims());
    const std::size_t channel = weights.dims.size() - data_rank;
    return weights.is_plain() && weights.dims[channel] > 1 && weights.strides[channel] != 1;
}

// The GEMM matmul compiles the addressing of a broadcast operand from the batch's dimensions,
// even if they are not known yet.
bool misreads_operand(const primitive_desc_base &pd) {
    const Signature signature(pd.get(), nullptr);
    const Layout &dst = signature.find(DNNL_ARG_DST)->expected;
    if (!dst.is_runtime || dst.dims.size() < 3) return false;
    const bool has_late_middle =
        std::count(dst.dims.begin() + 1, dst.dims.end() - 1, DNNL_RUNTIME_DIM_VAL) != 0;
    return std::any_of(signature.slots.begin(), signature.slots.end(), [&](const Slot &slot) {
        if (slot.key < DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE) return false;
        if (slot.kind == Slot::Kind::values) return slot.values.mask != 0;
        const dnnl_dim_t count = slot.expected.elements();
        const bool is_row = count == slot.expected.dims.back();
        return count > 1 && (!is_row || has_late_middle);
    });
}

// The BRGEMM matmul swaps rows and columns to multiply transposed matrices by vectors, but does not
// swap them in an operand that is broadcast over part of the batch's results.
bool misplaces_operand(const primitive_desc_base &pd) {
    const Signature signature(pd.get(), nullptr);
    const Layout &src = signature.find(DNNL_ARG_SRC)->expected;
    const Dims &dst_dims = signature.find(DNNL_ARG_DST)->expected.dims;
    if (dst_dims.back() != 1 || !src.is_plain() || src.strides.back() == 1) return false;
    return std::any_of(signature.slots.begin(), signature.slots.end(), [&](const Slot &slot) {
        return slot.key >= DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE && slot.expected.elements() > 1
               && slot.expected.dims != dst_dims;
    });
}

// Before 3.13, the BRGEMM matmul can misplace matrices that are not evenly spaced over the batch.
bool misplaces_matrices(const primitive_desc_base &pd) {
    if (DNNL_VERSION_MINOR >= 13) return false;
    for (const memory::desc &md : {pd.src_desc(0), pd.weights_desc(0), pd.dst_desc(0)}) {
        const Layout layout(md.get());
        if (!layout.is_plain() || layout.is_runtime) continue;
        for (std::size_t dim = 1; dim + 2 < layout.dims.size(); ++dim)
            if (layout.strides[dim - 1] != layout.strides[dim] * layout.dims[dim]) return true;
    }
    return false;
}

bool is_faulty(const primitive_desc_base &pd) {
    const std::string_view name = pd.impl_info_str();
    if (pd.get_kind() == primitive::kind::convolution)
        return name.find("gemm_s8") != name.npos && misreads_weights(pd);
    if (pd.get_kind() != primitive::kind::matmul) return false;
    if (name.substr(0, 4) == "brg_") return misplaces_operand(pd) || misplaces_matrices(pd);
    return name.substr(0, 5) == "gemm:" && misreads_operand(pd);
}

}  // namespace

void skip_faulty_implementations(const primitive_desc_base &pd) {
    while (pd && is_faulty(pd))
        if (dnnl_primitive_desc_next_impl(pd.get()) != dnnl_success)
            throw error(dnnl_unimplemented, "oneDNN has no implementation that gets this right");
}

}  // namespace dnnl::guards
