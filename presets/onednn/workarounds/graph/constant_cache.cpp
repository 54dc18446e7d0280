// The constant tensor cache knows weights only by their address, which Python may free and reuse at
// any time. The cache is emptied when an address returns with other data.
// Releases: >=3.13
#include <map>

#include "../../graph_guards/caches.hpp"
#include "../../native/release.hpp"
#include "direct_calls.hpp"

namespace dnnl::graph_guards {
namespace {

auto &constants = *new std::map<const void *, std::weak_ptr<void>>;  // outlives exit()

}  // namespace

void flush_constants() {
#if ONEDNN_AT_LEAST(3, 4)  // before, they belonged to the compiled partition
    const auto lock = lock_caches();
    // Setting a capacity empties the cache.
    const auto cpu = engine::kind::cpu;
    graph::set_constant_tensor_cache_capacity(cpu, graph::get_constant_tensor_cache_capacity(cpu));
    constants.clear();
#endif
}

void note_constant(const void *address, const std::shared_ptr<void> &binding) {
    if (!graph::get_constant_tensor_cache()) return;
    const auto lock = lock_caches();
    const auto seen = constants.find(address);
    if (seen != constants.end() && seen->second.expired()) flush_constants();
    constants.try_emplace(address, binding);
}

}  // namespace dnnl::graph_guards
