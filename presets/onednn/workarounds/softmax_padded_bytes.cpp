// The softmax cannot generate the code that clears 8-bit padding, and after such a failure every
// other kernel of the thread is null. So that kernel is passed over, and a fast one runs on copies
// with the channels last.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::softmax_padded_bytes {

bool strikes(const Operation &op) {
    return std::any_of(op.tensors.begin(), op.tensors.end(), [](const auto &entry) {
        return bits_of(entry.second.layout.type) == 8 && entry.second.layout.is_padded();
    });
}

Changes changes(const Operation &op) {
    if (!strikes(op)) return {};
    return changes_of(op, [](int, const Layout &layout) { return unblocked(layout); });
}

const Workaround speed_up("is slow", {{dnnl_softmax}, "ref", /*can_be_generated=*/false},
                          OnCopies<changes>::strikes, OnCopies<changes>::reroute);

const Workaround entry("cannot clear 8-bit padding",
                       {{dnnl_softmax}, "jit", /*can_be_generated=*/false}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::softmax_padded_bytes
