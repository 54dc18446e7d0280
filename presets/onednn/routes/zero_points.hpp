// Zero points in s32 nearly always fit in 8 bits, where more kernels read them rightly.
#pragma once

#include "route.hpp"

namespace dnnl::routes {

// The 8-bit type that most likely holds the zero points of such data.
inline dnnl_data_type_t type_for_zero_points(dnnl_data_type_t data) {
    return data == dnnl_u8 ? dnnl_u8 : dnnl_s8;
}

// Whether `type`, which is s8 or u8, holds each value of an s32 tensor without gaps.
inline bool all_fit(const Frame &frame, const Tensor &points, dnnl_data_type_t type) {
    const auto *values = reinterpret_cast<const std::uint32_t *>(frame.address(points));
    const std::uint32_t shift = type == dnnl_s8 ? 128 : 0;
    const dnnl_dim_t count = points.layout.elements();
    std::uint32_t bits = 0;
    for (dnnl_dim_t index = 0; index < count; ++index) bits |= values[index] + shift;
    return bits < 256;
}

}  // namespace dnnl::routes
