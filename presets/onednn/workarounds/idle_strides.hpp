// See idle_strides.cpp.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::workarounds {

// Each of these gives a descriptor that oneDNN finds equal to `md`.

memory::desc with_usual_strides(const memory::desc &md);

enum class Role { source, weights, result, other };  // a gradient has the role of its tensor

// For an argument of a primitive with this result, which may be an empty handle.
memory::desc with_strides_for(dnnl_primitive_kind_t kind, Role role, const memory::desc &md,
                              const memory::desc &result);

}  // namespace dnnl::workarounds
