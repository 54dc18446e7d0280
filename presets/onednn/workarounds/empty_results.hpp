// See empty_results.cpp.
#pragma once

#include "../guards/call.hpp"

namespace dnnl::workarounds {

void zero_gradients(const guards::Call &call, const stream &queue);

}  // namespace dnnl::workarounds
