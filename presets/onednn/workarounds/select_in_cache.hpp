// See select_in_cache.cpp.
#pragma once

#include <map>

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::workarounds::select_in_cache {

// By the key under which each is passed. Those that leave their layout open are left out.
std::map<int, memory::desc> conditions_of(const_dnnl_primitive_attr_t attr);

}  // namespace dnnl::workarounds::select_in_cache
