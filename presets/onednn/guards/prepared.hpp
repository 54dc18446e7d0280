// What the constructor of a primitive descriptor gets in place of the caller's arguments.
#pragma once

#include <tuple>
#include <type_traits>

#include "idle_strides.hpp"
#include "origins.hpp"
#include "widening.hpp"

namespace dnnl::guards {

template <class Pd>
struct Prepare {
    dnnl_dim_t size_for_zero;

    memory::desc operator()(std::string_view name, const memory::desc &given) const {
        const memory::desc md = widen(given, size_for_zero);
        if (std::is_base_of_v<rnn_primitive_desc_base, Pd>) return as_rnn_argument(name, md);
        if (std::is_same_v<Pd, matmul::primitive_desc>) return as_matmul_argument(md);
        return with_usual_strides(md);
    }

    primitive_attr operator()(std::string_view, const primitive_attr &attr) const {
        return with_user_scratchpad(attr);
    }

    template <class T>
    const T &operator()(std::string_view, const T &value) const {
        return value;
    }
};

// Becomes a descriptor of the class whose constructor it is passed to.
template <class... Named>
struct Prepared {
    std::tuple<Named...> arguments;

    template <class Pd, class = std::enable_if_t<std::is_base_of_v<primitive_desc_base, Pd>>>
    operator Pd() const {
        const auto make = [](const Named &...each) {
            const Prepare<Pd> prepare{size_for_zero<Pd>(each...)};
            return Pd(prepare(each.name, each.value)...);
        };
        return std::apply(make, arguments);
    }
};

template <class... Named>
Prepared<Named...> prepared(const Named &...arguments) {
    return {{arguments...}};
}

}  // namespace dnnl::guards
