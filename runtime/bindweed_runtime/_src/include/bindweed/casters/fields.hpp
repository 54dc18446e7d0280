// Fields and variables that are objects or C arrays.
#pragma once

#include <cstring>

#include "pointers.hpp"
#include "sequences.hpp"

namespace bindweed {

template <class T, std::size_t N> using ArrayOf = T[N];

// As it is read: an object is borrowed, where a result would be copied.
template <class T> struct InPlace {
    const volatile void *address;
    bool readonly;
};

template <class T> struct Caster<InPlace<T>> {
    static Ref cast(InPlace<T> field, Call &call) {
        T &value = *(T *)field.address;
        using Item = std::remove_extent_t<T>;
        if constexpr (is_bound<T>) {
            Boxed box = borrow(std::addressof(value));
            box->readonly |= field.readonly;
            return bindweed::cast(std::move(box), call);
        } else if constexpr (!std::is_array_v<T>) {
            return bindweed::cast(std::as_const(value), call);
        } else if constexpr (is_char<Item>) {
            return cast_text({value, strnlen(value, sizeof value)});
        } else {
            Ref list = python::new_list(std::extent_v<T>);
            for (std::size_t i = 0; i < std::extent_v<T>; ++i) {
                const InPlace<Item> item{std::addressof(value[i]), field.readonly};
                python::set_item(list, i, bindweed::cast(item, call));
            }
            return list;
        }
    }
};

// An array as it is assigned: through a copy, as the new elements may be views of the old ones.
template <class T> struct Elements {
    struct Copy {
        T elements;
    };
    std::unique_ptr<Copy> copy = std::make_unique<Copy>();

    void assign_to(const volatile void *target) { *(Copy *)target = std::move(*copy); }
};

void load_chars(Value value, char *target, std::size_t room, Call &call);

template <class T> using ElementsOrItem = std::conditional_t<std::is_array_v<T>, Elements<T>, T>;

template <class T, std::size_t N> struct Caster<Elements<T[N]>>
    : std::conditional_t<is_char<T>, Caster<std::string>,
                         SequenceCaster<void, ElementsOrItem<T>, false, N>> {
    static Elements<T[N]> load(Value value, Call &call) {
        Elements<T[N]> result;
        T *const target = result.copy->elements;
        if constexpr (is_char<T>) {
            load_chars(value, target, N, call);
        } else {
            const Snapshot items(require_kind(value, python::sequence, Caster::name));
            require_length(items, N, python::Error::value);
            for (std::size_t i = 0; i < N; ++i) {
                auto item = load_item<ElementsOrItem<T>>(items, i, call);
                if constexpr (std::is_array_v<T>) item.assign_to(target + i);
                else target[i] = std::move(item);
            }
        }
        return result;
    }
};

}  // namespace bindweed
