// The layouts without gaps or an offset that a tensor of the same dimensions and type can have.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

#include "layout.hpp"

namespace dnnl::guards {

memory::desc row_major(const Layout &layout);
bool is_row_major(const Layout &layout);

// Needs at least two dimensions.
memory::desc channels_last(const Layout &layout);

// `order` is innermost first, and may leave out dimensions of size 1.
memory::desc in_order(const Dims &dims, dnnl_data_type_t type, const Dims &order);

// In the same order and blocks.
memory::desc without_gaps(const Layout &layout);

}  // namespace dnnl::guards
