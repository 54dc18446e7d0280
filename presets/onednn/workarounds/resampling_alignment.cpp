// Once its tensors outgrow the last cache, a resampling stores with an instruction that needs the
// destination aligned to a whole vector, which a NumPy array is not. For such an address it runs on
// a part of the batch at a time, or on a copy of the destination.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::resampling_alignment {

// oneDNN's own limit depends on the machine and the threads, and is never below this.
constexpr std::size_t cached_bytes = 1 << 20;

std::size_t bytes_of(const Operation &op) {
    return op.src().parts[0].size + op.dst().parts[0].size;
}

bool strikes(const Operation &op) {
    if (op.is_backward()) return false;
    const Tensor &dst = op.tensors.at(DNNL_ARG_DST);
    const bool is_aligned = dst.key == Tensor::temporary && dst.offset % 64 == 0;
    return bytes_of(op) > cached_bytes && !is_aligned;
}

void reroute(Route &route, Operation op) {
    const Tensor dst = op.tensors.at(DNNL_ARG_DST);
    const auto is_aligned = [dst](const Frame &frame) {
        return reinterpret_cast<std::uintptr_t>(frame.address(dst)) % 64 == 0;
    };
    route.add_choice(
        is_aligned, [&] { route.add_as_it_is(op); },
        [&] {
            const Tensor aligned = route.temporary(dst.md);
            if (op.accumulates_into(DNNL_ARG_DST)) copy(route, dst, aligned);
            op.tensors.at(DNNL_ARG_DST) = aligned;
            route.add(op);
            copy(route, aligned, dst);
        });
}

const Workaround entry("needs an aligned destination", {{dnnl_resampling}, "jit"}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::resampling_alignment
