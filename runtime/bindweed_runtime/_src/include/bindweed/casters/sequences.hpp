// Vectors, deques, lists, sets and `std::array`.
#pragma once

#include <array>
#include <deque>
#include <list>
#include <set>
#include <unordered_set>

#include "../caster.hpp"

namespace bindweed {

constexpr std::size_t any_length = SIZE_MAX;

int fit_sequence(Value value, bool deep, int (*fit_item)(Value, bool), unsigned kinds,
                 std::size_t length);
void require_length(const Snapshot &items, std::size_t length, python::Error error);

// Returns the value, if it is of one of the kinds.
Value require_kind(Value value, unsigned kinds, std::string (*name)());

template <class T> T load_item(const Snapshot &items, std::size_t index, Call &call) {
    try {
        return Caster<Plain<T>>::load(items[index], call);
    } catch (...) {
        python::blame("item", index);
    }
}

// An item of a temporary container is moved, and any other is copied.
template <class Container, class T> Ref cast_item(T &item, Call &call) {
    if constexpr (std::is_lvalue_reference_v<Container>) return cast(std::as_const(item), call);
    else return cast(std::move(item), call);
}

// A container from Python starts with a default order, hash and allocator. One that has a state,
// such as a pointer to a function, would be unusable.
template <class... Policies> constexpr void require_stateless() {
    static_assert((std::is_empty_v<Policies> && ...), "its order, hash or allocator has a state");
}

template <class Sequence, class T, bool IsSet = false, std::size_t Length = any_length>
struct SequenceCaster {
    static constexpr unsigned kinds = python::sequence | (IsSet ? python::set : 0u);

    static std::string name() { return concatenated({"Sequence[", Caster<Plain<T>>::name(), "]"}); }
    static int fit(Value value, bool deep) {
        return fit_sequence(value, deep, Caster<Plain<T>>::fit, kinds, Length);
    }
    static Sequence load(Value value, Call &call) {
        const Snapshot items(require_kind(value, kinds, name));
        Sequence result;
        if constexpr (std::is_same_v<Sequence, std::vector<T>>) result.reserve(items.size());
        for (std::size_t i = 0; i < items.size(); ++i) {
            if constexpr (IsSet) result.insert(load_item<T>(items, i, call));
            else result.push_back(load_item<T>(items, i, call));
        }
        return result;
    }
    template <class U> static Ref cast(U &&sequence, Call &call) {
        Ref list = python::new_list(sequence.size());
        std::size_t index = 0;
        for (auto &&item : sequence) {
            // A vector of bool gives proxies.
            if constexpr (std::is_same_v<T, bool>)
                python::set_item(list, index++, bindweed::cast(T(item), call));
            else python::set_item(list, index++, cast_item<U>(item, call));
        }
        return IsSet ? python::set_of(list) : std::move(list);
    }
};

template <template <class...> class Container, bool IsSet, class T, class... Policies>
struct GrowingCaster : SequenceCaster<Container<T, Policies...>, T, IsSet> {
    static Container<T, Policies...> load(Value value, Call &call) {
        require_stateless<Policies...>();
        return GrowingCaster::SequenceCaster::load(value, call);
    }
};

template <class... A> struct Caster<std::vector<A...>> : GrowingCaster<std::vector, false, A...> {};
template <class... A> struct Caster<std::deque<A...>> : GrowingCaster<std::deque, false, A...> {};
template <class... A> struct Caster<std::list<A...>> : GrowingCaster<std::list, false, A...> {};
template <class... A> struct Caster<std::set<A...>> : GrowingCaster<std::set, true, A...> {};
template <class... A> struct Caster<std::unordered_set<A...>>
    : GrowingCaster<std::unordered_set, true, A...> {};

template <class T, std::size_t N> struct Caster<std::array<T, N>>
    : SequenceCaster<std::array<T, N>, T, false, N> {
    static std::array<T, N> load(Value value, Call &call) {
        const Snapshot items(require_kind(value, python::sequence, Caster::name));
        require_length(items, N, python::Error::value);
        if constexpr (std::is_default_constructible_v<T>) {
            std::array<T, N> result{};
            for (std::size_t i = 0; i < N; ++i) result[i] = load_item<T>(items, i, call);
            return result;
        } else {
            return load_each(items, call, std::make_index_sequence<N>());
        }
    }

    template <std::size_t... I> static std::array<T, N> load_each(const Snapshot &items, Call &call,
                                                                  std::index_sequence<I...>) {
        return {load_item<T>(items, I, call)...};
    }
};

}  // namespace bindweed
