// A `live` container field. Its objects are borrowed, and expire when they leave their place.
#pragma once

#include "maps.hpp"
#include "objects.hpp"
#include "optional.hpp"
#include "tuples.hpp"

namespace bindweed {

using Place = std::shared_ptr<const Presence>;

// `find` gives the item's address now, or null. It runs only while `outer` holds.
template <class Find> Place place_within(Place outer, const void *address, Find find) {
    struct Item : Presence {
        Item(Place outer, const void *address, Find find)
            : outer(std::move(outer)), address(address), find(std::move(find)) {}
        bool holds() const override { return (!outer || outer->holds()) && find() == address; }
        Place outer;
        const void *address;
        Find find;
    };
    return std::make_shared<Item>(std::move(outer), address, std::move(find));
}

template <class T> struct Live {
    const T *value;
    bool readonly;
    Place place;
};

template <class T> Live<T> live(const T &field, const Box *owner) {
    return {std::addressof(field), owner->readonly, owner->presence};
}

template <class T> struct Caster<Live<T>> {
    static Ref cast(const Live<T> &field, Call &call) {
        return Caster{field.readonly, call}.read(*field.value, field.place);
    }

    bool readonly;
    Call &call;

    template <class U> Ref read(const U &value, const Place &place) {
        if constexpr (is_bound<U>) {
            Boxed box = borrow(const_cast<U *>(std::addressof(value)));
            box->readonly = readonly, box->in_container = true, box->presence = place;
            return bindweed::cast(std::move(box), call);
        } else {
            return bindweed::cast(value, call);
        }
    }

    template <class Sequence> Ref read_items(const Sequence &all, const Place &outer) {
        Refs items;
        for (const auto &item : all) {
            const auto find = [&all, index = items.size()]() -> const void * {
                return index < all.size() ? std::addressof(*std::next(all.begin(), index))
                                          : nullptr;
            };
            items.add(read(item, place_within(outer, std::addressof(item), find)));
        }
        return python::list_of(items);
    }

    template <class Map> Ref read_entries(const Map &all, const Place &outer) {
        Refs items;
        for (const auto &entry : all) {
            const auto find = [&all, key = entry.first]() -> const void * {
                const auto found = all.find(key);
                return found == all.end() ? nullptr : std::addressof(*found);
            };
            items.add(bindweed::cast(entry.first, call));
            items.add(read(entry.second, place_within(outer, std::addressof(entry), find)));
        }
        return python::dict_of(items);
    }

    template <class U, class A> Ref read(const std::vector<U, A> &all, const Place &outer) {
        if constexpr (std::is_arithmetic_v<U>) return bindweed::cast(all, call);
        else return read_items(all, outer);
    }
    template <class... U> Ref read(const std::deque<U...> &all, const Place &outer) {
        return read_items(all, outer);
    }
    template <class... U> Ref read(const std::list<U...> &all, const Place &outer) {
        return read_items(all, outer);
    }
    template <class U, std::size_t N> Ref read(const std::array<U, N> &all, const Place &outer) {
        return read_items(all, outer);
    }
    template <class... U> Ref read(const std::map<U...> &all, const Place &outer) {
        return read_entries(all, outer);
    }
    template <class... U> Ref read(const std::unordered_map<U...> &all, const Place &outer) {
        return read_entries(all, outer);
    }
    template <class U> Ref read(const std::optional<U> &maybe, const Place &outer) {
        if (!maybe) return python::none();
        const auto find = [&maybe]() -> const void * { return maybe ? &maybe : nullptr; };
        return read(*maybe, place_within(outer, &maybe, find));
    }
    template <class A, class B> Ref read(const std::pair<A, B> &both, const Place &outer) {
        return read(std::tie(both.first, both.second), outer);
    }
    template <class... U> Ref read(const std::tuple<U...> &all, const Place &outer) {
        Refs items;
        std::apply([&](const auto &...item) { (items.add(read(item, outer)), ...); }, all);
        return python::tuple_of(items);
    }
};

}  // namespace bindweed
