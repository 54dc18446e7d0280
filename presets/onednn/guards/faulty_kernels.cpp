// Implementations that accept a problem and then get it wrong. The next one in oneDNN's list runs.
#include <algorithm>
#include <string_view>

#include "../native/release.hpp"
#include "faulty_operands.hpp"
#include "regular.hpp"

namespace dnnl::guards {
namespace {

// It reads the weights with the output channel innermost. It also accepts them row-major, when an
// image of one pixel hides that its channels are last.
bool misreads_weights(const Signature &signature) {
    const Layout &weights = signature.layout_of(DNNL_ARG_WEIGHTS);
    const Layout &dst = signature.data_or_gradient(DNNL_ARG_DST, DNNL_ARG_DIFF_DST);
    const std::size_t channel = weights.dims.size() - dst.dims.size();
    return weights.is_plain() && weights.dims[channel] > 1 && weights.strides[channel] != 1;
}

// Before 3.13, it can misplace matrices that are not evenly spaced over the batch.
bool misplaces_matrices(const Signature &signature) {
    if (ONEDNN_AT_LEAST(3, 13)) return false;
    for (const int key : {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST}) {
        const Layout &layout = signature.layout_of(key);
        if (!layout.is_plain() || layout.is_runtime) continue;
        for (std::size_t dim = 1; dim + 2 < layout.dims.size(); ++dim)
            if (layout.strides[dim - 1] != layout.strides[dim] * layout.dims[dim]) return true;
    }
    return false;
}

// It takes the source's last stride for the distance between the pixels of both images, though that
// means nothing in an image that is one pixel wide.
bool misjudges_pixels(const Signature &signature) {
    const Layout &src = signature.data_or_gradient(DNNL_ARG_SRC, DNNL_ARG_DIFF_SRC);
    const Layout &dst = signature.data_or_gradient(DNNL_ARG_DST, DNNL_ARG_DIFF_DST);
    if (src.dims.back() != 1) return false;
    for (std::size_t dim = dst.dims.size() - 1; dim >= 2; --dim)
        if (dst.dims[dim] > 1) return dst.strides[dim] != src.strides.back();
    return true;
}

// It cannot generate the code that clears 8-bit padding, and after such a failure every other
// kernel of the thread is null.
bool pads_bytes(const Signature &signature) {
    return std::any_of(signature.slots.begin(), signature.slots.end(), [](const Slot &slot) {
        return bits_of(slot.expected.type) == 8 && slot.expected.is_padded();
    });
}

// Its backward pass gets padded weights wrong, unless it broadcasts them.
bool garbles_padded_weights(const Signature &signature) {
    const Layout &weights = signature.layout_of(DNNL_ARG_WEIGHTS);
    return signature.is_backward && weights.is_padded()
           && weights.dims == signature.layout_of(DNNL_ARG_SRC).dims;
}

// Its backward pass is off by some percent when 16-bit channels end in part of a second vector.
bool garbles_last_channels(const Signature &signature) {
    const Layout &src = signature.layout_of(DNNL_ARG_SRC);
    return signature.is_backward && bits_of(src.type) == 16 && src.dims[1] > 16
           && src.dims[1] % 16 != 0;
}

struct Fault {
    dnnl_primitive_kind_t kind;
    std::string_view name_part;  // of impl_info_str(); a reference kernel never counts
    bool (*strikes)(const Signature &);
};

constexpr Fault faults[] = {
    {dnnl_binary, "jit", misplaces_channel_operand},
    {dnnl_binary, "jit", misrepeats_row_operand},
    {dnnl_convolution, "gemm_s8", misreads_weights},
    {dnnl_lrn, "jit", garbles_last_channels},
    {dnnl_matmul, "brg_", misplaces_matrices},
    {dnnl_matmul, "brg_", forgets_to_swap_operand},
    {dnnl_matmul, "gemm:", fixes_operand_too_early},
    {dnnl_pooling, "jit:", overruns_operand},
    {dnnl_prelu, "jit", garbles_padded_weights},
    {dnnl_resampling, "", misjudges_pixels},
    {dnnl_resampling, "jit", has_operand_for_one_pixel},
    {dnnl_softmax, "jit", misplaces_channel_operand},
    {dnnl_softmax, "jit", pads_bytes},
};

bool is_faulty(const primitive_desc_base &pd) {
    const std::string_view name = pd.impl_info_str();
    if (name.find("ref") != name.npos) return false;
    const Signature signature(pd.get(), nullptr);
    return std::any_of(std::begin(faults), std::end(faults), [&](const Fault &fault) {
        return fault.kind == signature.kind
               && name.find(fault.name_part) != name.npos && fault.strikes(signature);
    });
}

}  // namespace

void skip_faulty_implementations(const primitive_desc_base &pd) {
    if (!pd || pd.get_engine().get_kind() != engine::kind::cpu) return;
    while (is_faulty(pd))
        if (dnnl_primitive_desc_next_impl(pd.get()) != dnnl_success)
            throw error(dnnl_unimplemented, "oneDNN has no implementation that gets this right");
}

}  // namespace dnnl::guards
