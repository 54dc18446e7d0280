#include "caches.hpp"

#include <algorithm>
#include <vector>

namespace dnnl::graph_guards {
namespace {

// Recursive, as a flush runs the user's deallocation function. These outlive exit(), when other
// threads may still be at work.
std::recursive_mutex caches_mutex;
auto &engines = *new std::vector<engine>;

// So that a program with an engine for each model seldom loses its cache.
constexpr std::ptrdiff_t most_idle_engines = 16;

}  // namespace

std::unique_lock<std::recursive_mutex> lock_caches() { return std::unique_lock(caches_mutex); }

void flush_compiled_partitions() {
    const std::lock_guard lock(caches_mutex);
    const int capacity = graph::get_compiled_partition_cache_capacity();
    graph::set_compiled_partition_cache_capacity(0);
    graph::set_compiled_partition_cache_capacity(capacity);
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

}  // namespace dnnl::graph_guards
