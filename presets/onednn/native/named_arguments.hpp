// A call's arguments by name, so that one function serves every overload and release. A hook that
// is a template only makes this list, as its body is compiled again for each overload.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <variant>
#include <vector>

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::_native {

struct NamedArgument {
    using Value =
        std::variant<std::monostate, const memory::dim *, const int *, const bool *, const float *,
                     const algorithm *, const memory::data_type *, const memory::dims *,
                     const std::vector<float> *, const memory::desc *,
                     const std::vector<memory::desc> *, const memory *, const engine *,
                     const primitive_attr *, const post_ops *, const primitive_desc_base *>;

    // From a bindweed::Named.
    template <class Named>
    [[gnu::noinline]] NamedArgument(const Named &named)
        : name(named.name), type(&typeid(std::decay_t<decltype(named.value)>)) {
        using T = std::decay_t<decltype(named.value)>;
        if constexpr (std::is_constructible_v<Value, const T *>) value = &named.value;
        if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
            number = std::int64_t(named.value);
    }

    template <class T> const T *as() const {
        const auto *held = std::get_if<const T *>(&value);
        return held ? *held : nullptr;
    }

    std::string_view name;  // of a literal, so it lasts and ends in a zero
    const std::type_info *type;
    Value value;                         // empty for a type that nothing reads
    std::optional<std::int64_t> number;  // of any integer or enum
};

using NamedArguments = std::initializer_list<NamedArgument>;

// Null if this overload has no such parameter.
template <class T> const T *find(NamedArguments arguments, std::string_view name) {
    for (const NamedArgument &argument : arguments)
        if (argument.name == name) return argument.as<T>();
    return nullptr;
}

}  // namespace dnnl::_native
