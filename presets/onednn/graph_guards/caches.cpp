#include "caches.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "../native/release.hpp"

namespace dnnl::graph_guards {
namespace {

// Recursive, as a flush runs the user's deallocation function. These outlive exit(), when other
// threads may still be at work.
std::recursive_mutex caches_mutex;
auto &engines = *new std::vector<engine>;
auto &constants = *new std::map<const void *, std::weak_ptr<void>>;

// So that a program with an engine for each model seldom loses its cache.
constexpr std::ptrdiff_t most_idle_engines = 16;

}  // namespace

void flush_compiled_partitions() {
    const std::lock_guard lock(caches_mutex);
    const int capacity = graph::get_compiled_partition_cache_capacity();
    graph::set_compiled_partition_cache_capacity(0);
    graph::set_compiled_partition_cache_capacity(capacity);
}

void flush_constants() {
#if ONEDNN_AT_LEAST(3, 4)  // before, they belonged to the compiled partition
    const std::lock_guard lock(caches_mutex);
    // Setting a capacity empties the cache.
    const auto cpu = engine::kind::cpu;
    graph::set_constant_tensor_cache_capacity(cpu, graph::get_constant_tensor_cache_capacity(cpu));
    constants.clear();
#endif
}

void keep_for_cache(const engine &target) {
    const std::lock_guard lock(caches_mutex);
    if (std::count(engines.begin(), engines.end(), target)) return;
    const auto in_use = [](const engine &kept) { return kept.data_.use_count() > 1; };
    const auto idle = std::partition(engines.begin(), engines.end(), in_use);
    if (engines.end() - idle >= most_idle_engines) {
        const std::vector<engine> leaving(idle, engines.end());
        engines.erase(idle, engines.end());
        flush_compiled_partitions();
    }
    engines.push_back(target);
}

void note_constant(const void *address, const std::shared_ptr<void> &binding) {
    if (!graph::get_constant_tensor_cache()) return;
    const std::lock_guard lock(caches_mutex);
    const auto seen = constants.find(address);
    if (seen != constants.end() && seen->second.expired()) flush_constants();
    constants.try_emplace(address, binding);
}

}  // namespace dnnl::graph_guards
