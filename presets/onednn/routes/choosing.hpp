// Chooses among oneDNN's implementations of an operation.
#pragma once

#include "operation.hpp"

namespace dnnl::routes {

// oneDNN's own choice; empty if it has none. Only a backward pass needs the hint.
primitive_desc_base first_implementation(const Operation &op, const primitive_desc_base &hint);

// The forward pass that a backward one belongs to. Its tensors are only descriptions.
Operation forward_pass_of(const Operation &backward);

// Moves a new descriptor on from any kernel that a workaround passes over. If no later one is
// sound, it stays at one, which a route replaces. Gives the faults that it has left behind.
std::vector<std::string> pass_over_faulty_kernels(const primitive_desc_base &pd,
                                                  const guards::Origin &origin);

}  // namespace dnnl::routes
