// The native half of `from_array` and `copy_of`, and a descriptor's layout for the Python extras.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include <bindweed/casters/array.hpp>
#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::_native {

memory from_array(const bindweed::Array &array, const dnnl::engine &engine);
memory copy_of(const bindweed::Array &array, const dnnl::engine &engine);

// The fields of `Layout` in layouts.py.
std::tuple<int, int, std::vector<std::int64_t>, std::size_t, std::vector<std::int64_t>,
           std::vector<std::int64_t>, std::vector<std::tuple<std::int64_t, std::int64_t>>,
           std::int64_t, std::vector<std::size_t>, std::string>
layout_of(const memory::desc &md);

}  // namespace dnnl::_native
