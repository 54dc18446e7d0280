// int8 weights that a kernel has laid out with sums after their elements, and perhaps halved.
#pragma once

#include "tensor.hpp"

namespace dnnl::routes {

// The elements alone.
Tensor without_trailer(const Tensor &weights);

// Whether a reorder into this layout halves the values, as kernels without VNNI ask.
bool is_halved(const Tensor &weights, const engine &owner);

}  // namespace dnnl::routes
