// What the constructor of a primitive descriptor gets in place of the caller's arguments.
#pragma once

#include <tuple>
#include <type_traits>

#include "dense.hpp"
#include "idle_strides.hpp"
#include "origins.hpp"
#include "widening.hpp"

namespace dnnl::guards {

template <class Pd>
struct Prepare {
    dnnl_dim_t size_for_zero;
    memory::desc hinted_dst;  // only for a backward resampling

    memory::desc operator()(std::string_view name, const memory::desc &given) const {
        const memory::desc md = widen(given, size_for_zero);
        if (name == "diff_dst_desc" && hinted_dst)
            return with_usual_strides(chosen_like(md, hinted_dst));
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

// A backward resampling takes an open layout from its hint, but oneDNN's cache tells only its
// other arguments apart. So the choice is made here.
template <class Pd, class... Named>
Prepare<Pd> preparation(const Named &...arguments) {
    Prepare<Pd> prepare{size_for_zero<Pd>(arguments...), memory::desc(nullptr)};
    const auto read_hint = [&](const auto &value) {
        if constexpr (std::is_same_v<decltype(value), const resampling_forward::primitive_desc &>)
            if (value) prepare.hinted_dst = value.dst_desc();
    };
    (read_hint(arguments.value), ...);
    return prepare;
}

// Becomes a descriptor of the class whose constructor it is passed to.
template <class... Named>
struct Prepared {
    std::tuple<Named...> arguments;

    template <class Pd, class = std::enable_if_t<std::is_base_of_v<primitive_desc_base, Pd>>>
    operator Pd() const {
        const auto make = [](const Named &...each) {
            const auto prepare = preparation<Pd>(each...);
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
