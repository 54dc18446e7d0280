// std::optional, as its value or None.
#pragma once

#include <optional>

#include "../caster.hpp"

namespace bindweed {

template <class T> struct Caster<std::optional<T>> {
    static std::string name() { return Caster<Plain<T>>::name() + " | None"; }
    static int fit(Value value, bool deep) {
        return python::is_none(value) ? exact : Caster<Plain<T>>::fit(value, deep);
    }
    static std::optional<T> load(Value value, Call &call) {
        if (python::is_none(value)) return std::nullopt;
        if (!fit(value, false)) python::mismatch(name(), value);
        return Caster<Plain<T>>::load(value, call);
    }
    template <class U> static Ref cast(U &&value, Call &call) {
        return value ? bindweed::cast(*std::forward<U>(value), call) : python::none();
    }
};

// The default of a pointer for which Python passes a value or None.
template <class T> std::optional<std::remove_const_t<T>> pointed_to(T *value) {
    return value ? std::optional(*value) : std::nullopt;
}

// A copy of returned text that may not outlast the shim function. `Free` frees the original.
template <auto Free = nullptr, class Char> std::optional<std::string> copy_text(Char *text) {
    if (!text) return std::nullopt;
    std::string copy(reinterpret_cast<const char *>(text));
    if constexpr (!std::is_null_pointer_v<decltype(Free)>)
        Free(const_cast<std::remove_const_t<Char> *>(text));
    return copy;
}

}  // namespace bindweed
