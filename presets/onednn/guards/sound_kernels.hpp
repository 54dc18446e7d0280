// Remembers the implementations that need no workaround, so that a program whose shapes come round
// again does not pay for examining them again.
//
// While a primitive is in oneDNN's cache, all equal descriptors share its implementation.
#pragma once

#include "signature.hpp"

namespace dnnl::guards {

// Null unless the descriptor's implementation has been noted.
std::shared_ptr<const Signature> signature_if_sound(const_dnnl_primitive_desc_t pd,
                                                    const Origin &origin);

void note_sound(const_dnnl_primitive_desc_t pd, const Origin &origin,
                std::shared_ptr<const Signature> signature);

}  // namespace dnnl::guards
