// Copies from or to 4-bit data in any strided layout. oneDNN's reorders handle only some.
#pragma once

#include "route.hpp"

namespace dnnl::routes {

void copy_nibbles(Route &route, const Tensor &from, const Tensor &to);

}  // namespace dnnl::routes
