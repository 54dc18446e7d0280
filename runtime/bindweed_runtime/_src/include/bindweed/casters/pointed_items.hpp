// A pointer to items, made from a sequence of them or from a NumPy array of structs.
#pragma once

#include "fields.hpp"
#include "lasting.hpp"

namespace bindweed {

template <class T> T load_pointed(const Snapshot &items, std::size_t index, Call &call) {
    if constexpr (std::is_same_v<T, char *>) {  // as in `argv`, whose strings may be changed
        if (fit_text(items[index]) <= exact) return load_item<T>(items, index, call);
        return Caster<Lasting<std::string>>::load(items[index], call).data();
    } else {
        return load_item<T>(items, index, call);
    }
}

// A vector of bool has no array, and one of arrays cannot be.
template <class T> struct Wrapped {
    T value;
};

// An array of the items, which the call holds. Zeroes follow: to `least` items, and at least one.
template <class T> T *load_items(const Snapshot &items, std::size_t least, Call &call) {
    // All pointers to data share one kind of vector, which is slow to compile.
    constexpr bool is_address = std::is_pointer_v<T> && std::is_convertible_v<T, const void *>;
    using Item = Wrapped<std::conditional_t<is_address, const void *, T>>;
    auto &all = hold_value(new std::vector<Item>, call);
    const Value owner = call.held[call.held.size() - 1];
    all.reserve(std::max(items.size() + 1, least));
    for (std::size_t i = 0; i < items.size(); ++i) {
        if constexpr (!std::is_array_v<T>) all.push_back({load_pointed<T>(items, i, call)});
        else load_item<Elements<T>>(items, i, call).assign_to(&all.emplace_back());
    }
    if constexpr (std::is_default_constructible_v<T>) all.resize(all.capacity());
    call.slot->box = nullptr;
    call.slot->buffer = {all.data(), items.size() * sizeof(T), false};
    call.held.add(python::span_of(call.slot->buffer, owner));
    return reinterpret_cast<T *>(all.data());
}

// Copies what the callee has written into the list, or the objects, that the items came from.
// `cast_all` gives indexes and items in turn.
void write_back(Value sequence, bool are_pointers, Items<Value> held,
                const std::function<void(Refs &, Call &)> &cast_all);

// `Base` is the caster of all else that the pointer takes. `Length` is that of a declared array.
template <class Base, class T, std::size_t Length = 0, bool IsExact = false> struct OrSequence;

template <class Base, class T, std::size_t Length, bool IsExact>
struct Caster<OrSequence<Base, T, Length, IsExact>> {
    using Item = std::remove_cv_t<T>;
    using Each = Caster<
        std::conditional_t<std::is_same_v<Item, char *>, const char *, ElementsOrItem<Item>>>;

    // The shim reads only the address. When the call ends, a changed array goes back.
    struct Loaded {
        T *first;
        std::size_t count = 0;
        Ref sequence{};
        const Refs *held = nullptr;  // by the call, and so what a new pointer may point into
        std::vector<const volatile void *> addresses{};  // as they were, if the items are pointers

        Loaded(T *address) : first(address) {}
        Loaded(Loaded &&) = default;
        ~Loaded() {
            if constexpr (!std::is_const_v<T>) {
                if (!sequence) return;
                write_back(sequence, std::is_pointer_v<T>, *held, [&](Refs &changed, Call &call) {
                    for (std::size_t i = 0; i < count; ++i) {
                        if constexpr (std::is_pointer_v<T>)
                            if (first[i] == addresses[i]) continue;
                        changed.add(cast(i, call));
                        changed.add(cast(InPlace<T>{first + i, false}, call));
                    }
                });
            }
        }
    };

    static std::string name() {
        return concatenated({Caster<Base>::name(), " | Sequence[", Each::name(), "]"});
    }
    static bool is_sequence(Value value) {
        return python::kind_of(value) & python::sequence && !Caster<Base>::fit(value, false);
    }
    static int fit(Value value, bool deep) {
        if (!is_sequence(value)) return Caster<Base>::fit(value, deep);
        return std::min(last_resort,
                        fit_sequence(value, deep, Each::fit, python::sequence, any_length));
    }
    static Loaded load(Value value, Call &call) {
        if (!is_sequence(value)) {
            Loaded loaded((T *)Caster<Base>::load(value, call));
            // An object of Python's own is no first of several.
            if (is_bound<T> && call.slot->box && call.slot->box->owned)
                call.slot->buffer.bytes = sizeof(T);
            return loaded;
        }
        const Snapshot items(value);
        if (IsExact) require_length(items, Length, python::Error::value);
        Loaded loaded(load_items<Item>(items, Length, call));
        loaded.count = items.size(), loaded.sequence = Ref::to(value), loaded.held = &call.held;
        if constexpr (std::is_pointer_v<T> && !std::is_const_v<T>)
            for (std::size_t i = 0; i < loaded.count; ++i)
                loaded.addresses.push_back(loaded.first[i]);
        return loaded;
    }
};

// A pointer to items that have no other form: null, or for rows of numbers a buffer.
template <class T, std::size_t Least> struct Bare;

template <class T, std::size_t Least> struct Caster<Bare<T, Least>> {
    using Number = std::remove_extent_t<T>;
    static constexpr std::size_t least = Least * sizeof(T);

    static std::string name() { return std::is_array_v<T> ? "buffer | None" : "None"; }
    static int fit(Value value, bool deep) {
        if constexpr (std::is_array_v<T>) return pointee<Number>.fit(value, deep);
        else return python::is_none(value) ? exact : no_fit;
    }
    static void *load(Value value, Call &call) {
        if (!fit(value, false)) python::mismatch(name() + " | Sequence", value);
        if constexpr (std::is_array_v<T>) return pointee<Number>.load(value, call, least);
        else return nullptr;
    }
};

// A pointer to a struct of numbers, which also takes a NumPy array of its layout.
template <class T> struct OrRecords;
void *load_records(Value array, const Wanted &wanted, Call &call);

template <class T> struct Caster<OrRecords<T>> : Caster<T *> {
    static bool is_records(Value value) {
        return python::kind_of(value) & python::sequence && python::has_attribute(value, "dtype");
    }
    static int fit(Value value, bool deep) {
        const int fits = Caster<T *>::fit(value, deep);
        return !fits && is_records(value) ? last_resort : fits;
    }
    static T *load(Value value, Call &call) {
        if (!is_records(value) || wanted<T>.fit(value)) return Caster<T *>::load(value, call);
        return static_cast<T *>(load_records(value, wanted<T>, call));
    }
};

}  // namespace bindweed
