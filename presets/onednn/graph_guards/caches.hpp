// oneDNN's two process-wide graph caches hold plain addresses: of engines, ops and constant data.
// Python frees such things at any time, and the next one may get the same address.
#pragma once

#include <mutex>

#include <oneapi/dnnl/dnnl_graph.hpp>

namespace dnnl::graph_guards {

std::unique_lock<std::recursive_mutex> lock_caches();

void flush_compiled_partitions();

// Keeps the engine for as long as a cached partition may point at it.
void keep_for_cache(const engine &target);

}  // namespace dnnl::graph_guards
