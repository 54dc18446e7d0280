// Host scalars of any type, as the low bytes of one little-endian word.
#pragma once

#include <cstdint>

#include <bindweed/casters/numbers.hpp>
#include <bindweed/casters/text.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include "../guards/layout.hpp"
#include "number.hpp"

namespace dnnl::scalars {

// It needs the GIL.
inline memory make(const memory::desc &md, _native::number value) {
    namespace python = bindweed::python;
    const guards::Layout layout(md.get());
    if (layout.format != guards::Layout::Format::host_scalar)
        throw bindweed::refusal("expected a descriptor from memory.desc.host_scalar, got "
                                + describe(layout));
    const auto encoded =
        python::call(python::import("dnnl._extras.scalars", "bits_for"),
                     {bindweed::cast_text(guards::name_of(layout.type)), value.value_});
    std::uint64_t bits = bindweed::load_integer(encoded, 'Q');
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
