// A call's arguments by name, so that one check serves every overload and release.
#pragma once

#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::shape_guards {

struct Argument {
    using Value =
        std::variant<std::monostate, const memory::dim *, const int *, const bool *,
                     const algorithm *, const memory::data_type *, const memory::dims *,
                     const std::vector<float> *, const memory::desc *,
                     const std::vector<memory::desc> *, const memory *, const primitive_attr *,
                     const primitive_desc_base *>;

    // From a bindweed::Named. Of a type that no check reads, only the name is kept.
    template <class Named> Argument(const Named &named) : name(named.name) {
        if constexpr (std::is_constructible_v<Value, decltype(&named.value)>) value = &named.value;
    }

    template <class T> const T *as() const {
        const auto *held = std::get_if<const T *>(&value);
        return held ? *held : nullptr;
    }

    std::string_view name;
    Value value;
};

using Arguments = std::initializer_list<Argument>;

// Null if this overload has no such parameter.
template <class T> const T *find(Arguments arguments, std::string_view name) {
    for (const Argument &argument : arguments)
        if (argument.name == name) return argument.as<T>();
    return nullptr;
}

}  // namespace dnnl::shape_guards
