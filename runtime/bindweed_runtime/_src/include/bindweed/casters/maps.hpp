// Maps, as dicts.
#pragma once

#include <map>
#include <unordered_map>

#include "sequences.hpp"

namespace bindweed {

int fit_mapping(Value value, bool deep, int (*fit_key)(Value, bool), int (*fit_item)(Value, bool));

// The key or the value at `index`, of keys and values in turn.
template <class T> T load_entry(const Snapshot &items, std::size_t index, Call &call) {
    try {
        return Caster<Plain<T>>::load(items[index], call);
    } catch (...) {
        python::blame(index % 2 ? "value at" : "key", 0, items[index - index % 2]);
    }
}

template <class Map, class K, class V, class... Policies> struct MapCaster {
    static std::string name() {
        return "Mapping[" + Caster<K>::name() + ", " + Caster<V>::name() + "]";
    }
    static int fit(Value value, bool deep) {
        return fit_mapping(value, deep, Caster<K>::fit, Caster<V>::fit);
    }
    static Map load(Value value, Call &call) {
        require_stateless<Policies...>();
        const Snapshot items(require_kind(value, python::mapping, name), true);
        Map result;
        for (std::size_t i = 0; i < items.size(); i += 2) {
            K key = load_entry<K>(items, i, call);
            result.emplace(std::move(key), load_entry<V>(items, i + 1, call));
        }
        return result;
    }
    template <class U> static Ref cast(U &&map, Call &call) {
        Refs items;
        for (auto &[key, item] : map) {
            items.add(bindweed::cast(key, call));
            items.add(cast_item<U>(item, call));
        }
        return python::dict_of(items);
    }
};

template <class K, class V, class... Policies> struct Caster<std::map<K, V, Policies...>>
    : MapCaster<std::map<K, V, Policies...>, Plain<K>, Plain<V>, Policies...> {};
template <class K, class V, class... Policies> struct Caster<std::unordered_map<K, V, Policies...>>
    : MapCaster<std::unordered_map<K, V, Policies...>, Plain<K>, Plain<V>, Policies...> {};

}  // namespace bindweed
