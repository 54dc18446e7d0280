// What the routes offer to the Python extras.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::_native {

// Copies where oneDNN has no reorder, as between two layouts of 4-bit data. The two must be on a
// CPU, have equal dimensions, and be known to no other thread.
void copy_without_reorder(const memory &source, const memory &target);

}  // namespace dnnl::_native
