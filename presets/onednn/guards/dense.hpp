// The layouts without gaps or an offset that a tensor of the same dimensions and type can have.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

#include "layout.hpp"

namespace dnnl::guards {

memory::desc row_major(const Layout &layout);
bool is_row_major(const Layout &layout);

// Needs at least two dimensions.
memory::desc channels_last(const Layout &layout);

// In the same order and blocks.
memory::desc without_gaps(const Layout &layout);

// `md` in the order and blocks of `model` if its layout is `any`, or else as it is.
memory::desc chosen_like(const memory::desc &md, const memory::desc &model);

}  // namespace dnnl::guards
