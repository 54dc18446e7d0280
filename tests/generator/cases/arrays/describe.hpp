#pragma once
#include <tuple>

#include <bindweed/casters/array.hpp>

namespace m {
inline std::tuple<std::string, std::vector<std::int64_t>, std::vector<std::int64_t>, std::size_t, bool>
describe(const bindweed::Array &array) {
    return {array.dtype, array.shape, array.strides, array.bytes, array.readonly};
}
}  // namespace m
