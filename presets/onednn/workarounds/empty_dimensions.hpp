// See empty_dimensions.cpp.
#pragma once

#include <set>
#include <type_traits>

#include <bindweed/box.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include "../guards/layout.hpp"

namespace dnnl::workarounds {

using guards::Dims;

// For the arguments of a constructor; 0 if they need no widening.
template <class Pd, class... Named> dnnl_dim_t size_for_zero(const Named &...arguments) {
    if (!std::is_base_of_v<rnn_primitive_desc_base, Pd>
        && !std::is_same_v<Pd, prelu_backward::primitive_desc>)
        return 0;
    std::set<dnnl_dim_t> sizes;
    const auto add = [&](const auto &value) {
        if constexpr (std::is_same_v<decltype(value), const memory::desc &>)
            for (const dnnl_dim_t size : value.get_dims()) sizes.insert(size);
    };
    (add(arguments.value), ...);
    if (!sizes.count(0)) return 0;
    dnnl_dim_t unused = 2;
    while (sizes.count(unused)) ++unused;
    return unused;
}

memory::desc widen(const memory::desc &md, dnnl_dim_t size_for_zero);

// Returns whether any size was turned back.
bool restore_zeros(Dims &dims, dnnl_dim_t size_for_zero);

memory::desc with_zeros_restored(const primitive_desc_base &pd, const memory::desc &md);
void restore_zeros(const primitive_desc_base &pd, bindweed::Box *md);

}  // namespace dnnl::workarounds
