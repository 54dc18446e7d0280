// Set-up that every peer shares. None of it is timed.
#pragma once

#include <cstdint>

#include <oneapi/dnnl/dnnl.hpp>

namespace peer {

inline dnnl::memory::desc sixteen_floats() {
    return {{16}, dnnl::memory::data_type::f32, dnnl::memory::format_tag::a};
}

inline dnnl::memory floats_at(const dnnl::engine &engine, std::uintptr_t address) {
    return {sixteen_floats(), engine, reinterpret_cast<void *>(address)};
}

inline dnnl::primitive relu(const dnnl::engine &engine) {
    return dnnl::eltwise_forward({engine, dnnl::prop_kind::forward_inference,
            dnnl::algorithm::eltwise_relu, sixteen_floats(), sixteen_floats(), 0.f});
}

}  // namespace peer
