// The backward pass of one layer of any GRU, from matrix products. It computes the gates anew, and
// so needs to know nothing of oneDNN's workspace.
#pragma once

#include "route.hpp"

namespace dnnl::routes {

void add_gru_gradients(Route &route, Operation op);

}  // namespace dnnl::routes
