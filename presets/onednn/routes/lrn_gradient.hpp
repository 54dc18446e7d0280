// The backward pass of an LRN across channels, on copies that the fast kernel gets right.
#pragma once

#include "route.hpp"

namespace dnnl::routes {

// The copies have that type, and channels of zeros up to a whole vector. They hold a few pixels at
// a time, and so stay in the cache.
void add_lrn_gradient_in_pieces(Route &route, const Operation &op, dnnl_data_type_t type);

}  // namespace dnnl::routes
