// Host scalars of any type, as the low bytes of one little-endian word.
#pragma once

#include <cstdint>

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::scalars {

inline memory make(const memory::desc &md, std::uint64_t bits) {
    dnnl_memory_t made;
    error::wrap_c_api(dnnl_memory_create_host_scalar(&made, md.get(), &bits),
                      "could not create a host scalar");
    return memory(made);
}

inline std::uint64_t get(const memory &scalar) {
    std::uint64_t bits = 0;
    error::wrap_c_api(dnnl_memory_get_host_scalar_value(scalar.get(), &bits),
                      "could not read a host scalar");
    return bits;
}

inline void set(const memory &scalar, std::uint64_t bits) {
    error::wrap_c_api(dnnl_memory_set_host_scalar_value(scalar.get(), &bits),
                      "could not set a host scalar");
}

}  // namespace dnnl::scalars
