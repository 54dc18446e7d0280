// Cuts a convolution or a pooling into parts that each work on some rows of the images.
#pragma once

#include "route.hpp"

namespace dnnl::routes {

// The key of the tensor that has a pixel for each place of the window.
int key_of_places(const Operation &op);

// Part `index` of `count`, along the batch or a spatial dimension, which must not be blocked.
// Nothing if its windows cover only padding.
std::optional<Operation> band_of(Operation op, std::size_t dim, dnnl_dim_t index, dnnl_dim_t count);

}  // namespace dnnl::routes
