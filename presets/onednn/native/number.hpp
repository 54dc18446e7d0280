// A Python number as it was passed, for scalars.py to convert.
#pragma once

#include <bindweed/python.hpp>

namespace dnnl::_native {

class number {
    bindweed::Value value_;
};

}  // namespace dnnl::_native
