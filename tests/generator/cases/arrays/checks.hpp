#pragma once
#include <bindweed/casters/array.hpp>

namespace checks {
inline void not_empty(const bindweed::Array &array) {
    if (array.data && !array.bytes) throw bindweed::refusal("the array is empty");
}
}  // namespace checks
