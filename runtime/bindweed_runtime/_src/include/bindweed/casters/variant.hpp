// std::variant, as whichever alternative fits best.
#pragma once

#include <algorithm>
#include <variant>

#include "../caster.hpp"

namespace bindweed {

template <> struct Caster<std::monostate> {
    static std::string name() { return "None"; }
    static int fit(Value value, bool) { return python::is_none(value) ? exact + 1 : no_fit; }
    static std::monostate load(Value value, Call &) {
        if (!python::is_none(value)) python::mismatch(name(), value);
        return {};
    }
    static Ref cast(std::monostate, Call &) { return python::none(); }
};

template <class... T> struct Caster<std::variant<T...>> {
    using Variant = std::variant<T...>;

    static std::string name() { return (... + (" | " + Caster<Plain<T>>::name())).substr(3); }
    static int fit(Value value, bool deep) {
        return std::max({Caster<Plain<T>>::fit(value, deep)...});
    }
    template <std::size_t I = 0> static Variant load(Value value, Call &call, int best = no_fit) {
        if (I == 0 && !(best = fit(value, true))) python::mismatch(name(), value);
        using Alternative = Caster<Plain<std::variant_alternative_t<I, Variant>>>;
        if constexpr (I + 1 < sizeof...(T))
            if (Alternative::fit(value, true) != best) return load<I + 1>(value, call, best);
        return Variant(std::in_place_index<I>, Alternative::load(value, call));
    }
    template <class U> static Ref cast(U &&variant, Call &call) {
        const auto held = [&](auto &&value) {
            return bindweed::cast(std::forward<decltype(value)>(value), call);
        };
        return std::visit(held, std::forward<U>(variant));
    }
};

}  // namespace bindweed
