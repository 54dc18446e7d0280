// Whether an array can stand behind a layout, and which descriptor an array has.
#pragma once

#include <string_view>

#include <bindweed/casters/array.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include "layout.hpp"

namespace dnnl::guards {

// Both need the GIL, and refuse in the name of the parameter.
memory::desc desc_for(const char *name, const bindweed::Array &array);

// A pointer without bounds is taken on trust, and is given those of the layout.
void check_array(const char *name, bindweed::Array &array, const Layout &layout);

// For what has no descriptor: a graph tensor, or one buffer of a sparse memory.
Layout bare_layout(dnnl_data_type_t type, const Dims &dims, const Dims &strides, std::size_t reach);

// Of an array with any strides. It may have a 4-bit type.
memory::desc row_major_desc_for(const char *name, const bindweed::Array &array);

// Into zeroed bytes with the layout of `row_major_desc_for`.
void copy_items(const bindweed::Array &array, char *target, const Layout &layout);

}  // namespace dnnl::guards
