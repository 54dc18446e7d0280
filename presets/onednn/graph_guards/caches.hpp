// oneDNN's two process-wide graph caches hold plain addresses: of engines, ops and constant data.
// Python frees such things at any time, and the next one may get the same address.
#pragma once

#include <memory>

#include <oneapi/dnnl/dnnl_graph.hpp>

namespace dnnl::graph_guards {

void flush_compiled_partitions();
void flush_constants();

// Keeps the engine for as long as a cached partition may point at it.
void keep_for_cache(const engine &target);

// Flushes the constants if `address` held other data when they were cached.
void note_constant(const void *address, const std::shared_ptr<void> &binding);

}  // namespace dnnl::graph_guards
