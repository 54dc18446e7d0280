// See empty_dimensions.cpp.
#pragma once

#include <bindweed/box.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include "../guards/layout.hpp"
#include "../native/named_arguments.hpp"

namespace dnnl::workarounds {

using guards::Dims;

// For the arguments of a constructor; 0 if they need no widening.
dnnl_dim_t size_for_zero(dnnl_primitive_kind_t kind, _native::NamedArguments arguments);

memory::desc widen(const memory::desc &md, dnnl_dim_t size_for_zero);

// Returns whether any size was turned back.
bool restore_zeros(Dims &dims, dnnl_dim_t size_for_zero);

memory::desc with_zeros_restored(const primitive_desc_base &pd, const memory::desc &md);
void restore_zeros(const primitive_desc_base &pd, bindweed::Box *md);

}  // namespace dnnl::workarounds
