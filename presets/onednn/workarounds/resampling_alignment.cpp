// Once its tensors outgrow the last cache, a resampling stores with an instruction that needs the
// destination aligned to a whole vector, which a NumPy array is not. It reckons that cache by the
// thread count, so for such an address it is described with more threads than any tensor could
// outgrow. Without OpenMP it writes to a copy.
// Releases: >=3.11
#include "../guards/thread_count.hpp"
#include "common.hpp"

namespace dnnl::workarounds::resampling_alignment {

constexpr std::size_t smallest_cache = 1 << 18;
constexpr int countless_threads = 1 << 24;

bool strikes(const Operation &op) {
    if (op.is_backward()) return false;
    const Tensor &dst = op.tensors.at(DNNL_ARG_DST);
    const bool is_aligned = dst.key == Tensor::temporary && dst.offset % 64 == 0;
    return op.src().parts[0].size + op.dst().parts[0].size > smallest_cache && !is_aligned;
}

bool describe_with_plain_stores([[maybe_unused]] Operation &op) {
#if ONEDNN_AT_LEAST(3, 4)
    if (guards::thread_count() == 0) return false;
    // These modes change nothing here, but keep the two kernels apart in oneDNN's cache.
    op.attr = guards::with_user_scratchpad(op.attr);
    const bool is_any = op.attr.get_accumulation_mode() == accumulation_mode::any;
    op.attr.set_accumulation_mode(is_any ? accumulation_mode::relaxed : accumulation_mode::any);
    op.attr.set_deterministic(true);
    const guards::ThreadCount count(countless_threads);
    return op.describe();
#else
    return false;
#endif
}

void add_for_any_address(Route &route, Operation op) {
    if (describe_with_plain_stores(op)) return route.pass_on(op);
    const Tensor dst = op.tensors.at(DNNL_ARG_DST), aligned = route.temporary(dst.md);
    if (op.accumulates_into(DNNL_ARG_DST)) copy(route, dst, aligned);
    op.tensors.at(DNNL_ARG_DST) = aligned;
    route.add(op);
    copy(route, aligned, dst);
}

void reroute(Route &route, Operation op) {
    const auto is_aligned = [dst = op.tensors.at(DNNL_ARG_DST)](const Frame &frame) {
        return reinterpret_cast<std::uintptr_t>(frame.address(dst)) % 64 == 0;
    };
    route.add_choice(
        is_aligned, [&] { route.pass_on(op); }, [&] { add_for_any_address(route, op); });
}

const Workaround entry("needs an aligned destination", {{dnnl_resampling}, "jit"}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::resampling_alignment
