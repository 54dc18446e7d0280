// The standard containers as arrays of words.
#pragma once

#include <deque>
#include <list>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "values.hpp"

namespace bindweed {

// An element of a temporary container is moved, and any other is copied.
template <class Container, class Item> word give_item(Item &item) {
    if constexpr (std::is_lvalue_reference_v<Container>) return give(std::as_const(item));
    else return give(std::move(item));
}

template <class Sequence> struct SequenceCodec {
    using Item = typename Sequence::value_type;

    static Sequence take(word value) {
        const Items<word> items = items_of<word>(value);
        Sequence result;
        if constexpr (std::is_same_v<Sequence, std::vector<Item>>) {
            result.reserve(items.size());
            for (word item : items) result.push_back(bindweed::take<Item>(item));
        } else {
            for (word item : items) result.insert(result.end(), bindweed::take<Item>(item));
        }
        return result;
    }

    template <class U> static word give(U &&sequence) {
        word *words = allocate_words(sequence.size(), sequence.size()), *next = words + 1;
        for (auto &&item : sequence) {
            if constexpr (std::is_same_v<Item, bool>) *next++ = bool(item);  // may be a proxy
            else *next++ = give_item<U>(item);
        }
        return to_word(words);
    }
};

template <class T> struct Codec<std::vector<T>> : SequenceCodec<std::vector<T>> {};
template <class T> struct Codec<std::deque<T>> : SequenceCodec<std::deque<T>> {};
template <class T> struct Codec<std::list<T>> : SequenceCodec<std::list<T>> {};
template <class T> struct Codec<std::set<T>> : SequenceCodec<std::set<T>> {};
template <class T> struct Codec<std::unordered_set<T>> : SequenceCodec<std::unordered_set<T>> {};

template <> struct Codec<std::vector<unsigned char>> {
    static std::vector<unsigned char> take(word value) {
        const Buffer bytes = buffer_of(value);
        const auto *first = static_cast<const unsigned char *>(bytes.data);
        return {first, first + bytes.bytes};
    }
    static word give(const std::vector<unsigned char> &bytes) {
        return pack_text({reinterpret_cast<const char *>(bytes.data()), bytes.size()});
    }
};

template <class T, std::size_t N> struct Codec<std::array<T, N>> : SequenceCodec<std::array<T, N>> {
    static std::array<T, N> take(word value) {
        const Items<word> items = items_of<word>(value);
        if constexpr (std::is_default_constructible_v<T>) {
            std::array<T, N> result{};
            for (std::size_t i = 0; i < N; ++i) result[i] = bindweed::take<T>(items[i]);
            return result;
        } else {
            return take_each(items, std::make_index_sequence<N>());
        }
    }

    template <std::size_t... I>
    static std::array<T, N> take_each(Items<word> items, std::index_sequence<I...>) {
        return {bindweed::take<T>(items[I])...};
    }
};

template <class Tuple, class... T> struct TupleCodec {
    static Tuple take(word value) {
        [[maybe_unused]] const word *next = items_of<word>(value).begin();
        return Tuple{bindweed::take<T>(*next++)...};  // braces keep the order
    }
    template <class U> static word give(U &&tuple) {
        return std::apply([](auto &...item) { return pack({give_item<U>(item)...}); }, tuple);
    }
};

template <class A, class B> struct Codec<std::pair<A, B>> : TupleCodec<std::pair<A, B>, A, B> {};
template <class... T> struct Codec<std::tuple<T...>> : TupleCodec<std::tuple<T...>, T...> {};

template <class Map> struct MapCodec {
    static Map take(word value) {
        Map result;
        for (const auto &[key, item] : items_of<std::array<word, 2>>(value)) {
            result.emplace(bindweed::take<typename Map::key_type>(key),
                           bindweed::take<typename Map::mapped_type>(item));
        }
        return result;
    }
    template <class U> static word give(U &&map) {
        word *words = allocate_words(2 * map.size(), 2 * map.size()), *next = words + 1;
        for (auto &[key, item] : map) {
            *next++ = bindweed::give(key);
            *next++ = give_item<U>(item);
        }
        return to_word(words);
    }
};

template <class K, class V> struct Codec<std::map<K, V>> : MapCodec<std::map<K, V>> {};
template <class K, class V>
struct Codec<std::unordered_map<K, V>> : MapCodec<std::unordered_map<K, V>> {};

}  // namespace bindweed
