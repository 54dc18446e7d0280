// Pairs and tuples.
#pragma once

#include <tuple>

#include "sequences.hpp"

namespace bindweed {

int fit_tuple(Value value, bool deep, std::initializer_list<int (*)(Value, bool)> fit_items);
std::string joined(std::initializer_list<std::string> names);

template <class Tuple, class... T> struct TupleCaster {
    static std::string name() { return "tuple[" + joined({Caster<Plain<T>>::name()...}) + "]"; }
    static int fit(Value value, bool deep) {
        return fit_tuple(value, deep, {Caster<Plain<T>>::fit...});
    }
    static Tuple load(Value value, Call &call) {
        const Snapshot items(require_kind(value, python::sequence, name));
        require_length(items, sizeof...(T), python::Error::type);
        [[maybe_unused]] std::size_t next = 0;
        return Tuple{load_item<Plain<T>>(items, next++, call)...};  // braces keep the order
    }
    template <class U> static Ref cast(U &&tuple, Call &call) {
        Refs items;
        std::apply([&](auto &...item) { (items.add(cast_item<U>(item, call)), ...); }, tuple);
        return python::tuple_of(items);
    }
};

template <class A, class B> struct Caster<std::pair<A, B>> : TupleCaster<std::pair<A, B>, A, B> {};
template <class... T> struct Caster<std::tuple<T...>> : TupleCaster<std::tuple<T...>, T...> {};

}  // namespace bindweed
