// See resampling_hints.cpp.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::workarounds {

// `md` in the order and blocks of `model` if its layout is `any`, or else as it is.
memory::desc chosen_like(const memory::desc &md, const memory::desc &model);

}  // namespace dnnl::workarounds
