// The wording of a refusal, and the checks of numbers that shapes and graphs share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <bindweed/box.hpp>

#include "../guards/layout.hpp"

namespace dnnl::shape_guards {

using guards::Dims;
using Dim = dnnl_dim_t;

// Far beyond any machine, and low enough that sizes and offsets can be added safely.
constexpr Dim most_bytes = Dim{1} << 62;

// Kernels do the arithmetic of a sliding window in `int`, and multiply two such values.
constexpr Dim largest_window = 1 << 15;

template <class... Parts> std::string text(const Parts &...parts) {
    std::ostringstream stream;
    const auto write = [&](const auto &part) {
        if constexpr (std::is_same_v<decltype(part), const Dims &>)
            stream << guards::describe(part);
        else stream << part;
    };
    (write(parts), ...);
    return stream.str();
}

template <class Got>
[[noreturn]] void refuse(std::string_view name, std::string_view expected, const Got &got) {
    throw bindweed::refusal(text(name, ": expected ", expected, ", got ", got));
}

inline void expect_within(std::string_view name, Dim value, Dim low, Dim high) {
    if (value < low || value > high) refuse(name, text("a value from ", low, " to ", high), value);
}

inline void expect_within(std::string_view name, const Dims &values, Dim low, Dim high) {
    for (const Dim value : values)
        if (value < low || value > high)
            refuse(name, text("values from ", low, " to ", high), values);
}

inline void expect_count(std::string_view name, std::size_t count, std::size_t wanted,
                         std::string_view per) {
    if (count != wanted) refuse(name, text(wanted, " (one for each ", per, ")"), count);
}

inline void expect_dims(std::string_view name, const Dims &dims, const Dims &wanted) {
    if (dims != wanted) refuse(name, text("dimensions ", wanted), dims);
}

// These stop at INT64_MAX instead of wrapping round. Neither operand is negative.
inline Dim times(Dim left, Dim right) {
    Dim product;
    return __builtin_mul_overflow(left, right, &product) ? INT64_MAX : product;
}

inline Dim plus(Dim left, Dim right) { return left > INT64_MAX - right ? INT64_MAX : left + right; }

inline Dim elements(const Dims &dims) {
    Dim count = 1;
    for (const Dim size : dims) count = times(count, size);
    return count;
}

// An upper bound on the elements that a layout covers. Unknown sizes and strides are negative, and
// they count as 1. So does a size of 0, since the other dimensions still make the strides.
inline Dim span_of(const Dims &dims, const Dims &strides = {}) {
    Dim dense = 1, strided = 0;
    for (const Dim size : dims) dense = times(dense, std::max<Dim>(size, 1));
    for (std::size_t dim = 0; dim < strides.size(); ++dim)
        strided = plus(strided, times(std::max<Dim>(dims[dim], 1), std::max<Dim>(strides[dim], 1)));
    return std::max(dense, strided);
}

inline void expect_addressable(std::string_view name, const Dims &values, Dim span,
                               dnnl_data_type_t type) {
    const Dim item_bytes = std::max(guards::bits_of(type) / 8, 1);
    if (times(span, item_bytes) >= most_bytes)
        refuse(name, "a tensor of less than 2^62 bytes", values);
}

}  // namespace dnnl::shape_guards
