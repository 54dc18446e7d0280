// A container whose items a preset's hook reads through `raw(...)`.
#pragma once

#include "maps.hpp"
#include "optional.hpp"
#include "pointers.hpp"

namespace bindweed {

// `Item` is how the hook sees each. Unless `IsUsed`, the container itself is never built.
template <class Container, class Item, bool IsUsed> struct WithItems {
    std::optional<Container> container;
    std::vector<Item> items;
    std::vector<Buffer> buffers;  // those that `items` has the addresses of

    static Container &container_in(const Slot &slot) { return *slot.get<WithItems>().container; }
    static Items<Item> items_in(const Slot &slot) {
        if (!slot.value) return {0, nullptr};
        return {slot.get<WithItems>().items.size(), slot.get<WithItems>().items.data()};
    }
};

template <class Buffers> std::vector<void *> addresses_in(const Buffers &buffers) {
    std::vector<void *> addresses;
    for (const Buffer &each : buffers) addresses.push_back(each.data);
    return addresses;
}

template <class Container, class Item, bool IsUsed>
struct Caster<WithItems<Container, Item, IsUsed>> : Caster<Container> {
    static constexpr bool is_map = std::is_same_v<Item, Entry>;

    template <class T> static word load_word(const Snapshot &all, std::size_t i, Call &call) {
        using Loaded = std::conditional_t<is_bound<T>, const T &, T>;
        call.slot->box = nullptr, call.slot->buffer = {};
        try {
            [[maybe_unused]] Loaded value = Caster<Loaded>::load(all[i], call);
            if constexpr (std::is_floating_point_v<T>)
                return __builtin_bit_cast(word, double(value));
            else if constexpr (format_of<T>() != 0) return word(value);
            else return word(call.slot->box);
        } catch (...) {
            python::blame(!is_map ? "item"
                          : i % 2 ? "value at"
                                  : "key",
                          i, is_map ? all[i - i % 2] : nullptr);
        }
    }

    static auto load(Value value, Call &call) {
        const unsigned kinds = is_map ? python::mapping : python::sequence | python::set;
        const Snapshot all(require_kind(value, kinds, Caster::name), is_map);
        WithItems<Container, Item, IsUsed> result;
        result.items.reserve(all.size());
        for (std::size_t i = 0; i < all.size(); i += 1 + is_map) {
            if constexpr (is_map) {
                const word key = load_word<typename Container::key_type>(all, i, call);
                const word item = load_word<typename Container::mapped_type>(all, i + 1, call);
                result.items.push_back({key, (Box *)item});
            } else {
                word item = load_word<typename Container::value_type>(all, i, call);
                if constexpr (std::is_same_v<Item, Buffer>) {
                    result.items.push_back(call.slot->buffer);
                } else {
                    if (call.slot->buffer.data && !item) {
                        result.buffers.reserve(all.size());
                        item = word(&result.buffers.emplace_back(call.slot->buffer));
                    }
                    result.items.push_back((Item)item);
                }
            }
        }
        if constexpr (IsUsed)
            result.container = Caster<Container>::load(
                is_map ? python::dict_of(all) : python::tuple_of(all), call);
        return result;
    }
};

}  // namespace bindweed
