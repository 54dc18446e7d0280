// How each kind of C++ value becomes a word, and back.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <tuple>
#include <utility>

#include "classes.hpp"

namespace bindweed {

// The primary template is for a bound class, by value.
template <class T, class = void> struct Codec {
    static T take(word value) { return get<const T>(box_of(value)); }
    template <class U> static word give(U &&value) {
        return to_word(own(new T(std::forward<U>(value))).release());
    }
};

template <class T> using Plain = std::remove_cv_t<std::remove_reference_t<T>>;

template <class T> Plain<T> take(word value) { return Codec<Plain<T>>::take(value); }
template <class T> word give(T &&value) { return Codec<Plain<T>>::give(std::forward<T>(value)); }

template <class T> struct Codec<T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>> {
    static T take(word value) { return static_cast<T>(value); }
    static word give(T value) { return static_cast<word>(value); }
};

template <class T> struct Codec<T, std::enable_if_t<std::is_floating_point_v<T>>> {
    static T take(word value) {
        double number;
        std::memcpy(&number, &value, sizeof number);
        return static_cast<T>(number);
    }
    static word give(double number) {
        word value;
        std::memcpy(&value, &number, sizeof value);
        return value;
    }
};

template <class T>
struct Codec<
    T, std::enable_if_t<std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>>> {
    static T take(word value) {
        const Buffer text = buffer_of(value);
        return T(static_cast<const char *>(text.data), text.bytes);
    }
    static word give(std::string_view text) { return pack_text(text); }
};

template <class Char> word give_text(const Char *text) {
    return text ? pack_text(reinterpret_cast<const char *>(text)) : 0;
}

template <class Char, auto Free> word give_owned_text(Char *text) {
    const word copy = give_text(text);
    if (text) Free(const_cast<std::remove_const_t<Char> *>(text));
    return copy;
}

template <class T> struct Codec<T *> {
    static T *take(word value) {
        if constexpr (is_bound<T>) {
            if (Box *box = box_or_null(value)) return &get<T>(box);
        }
        return reinterpret_cast<T *>(buffer_of(value).data);
    }
    static word give(T *pointer) {
        if constexpr (is_bound<T>) return to_word(borrow(pointer).release());
        else if constexpr (std::is_same_v<std::remove_cv_t<T>, char>) return give_text(pointer);
        else return reinterpret_cast<word>(pointer);
    }
};

template <class T> struct Codec<std::optional<T>> {
    static std::optional<T> take(word value) {
        if (!value) return std::nullopt;
        return bindweed::take<T>(items_of<word>(value)[0]);
    }
    template <class U> static word give(U &&value) {
        return value ? pack({bindweed::give(*std::forward<U>(value))}) : 0;
    }
};

template <class T> struct Codec<std::unique_ptr<T>> {
    static std::unique_ptr<T> take(word value) {
        return std::unique_ptr<T>(take_over<T>(box_of(value)));
    }
    static word give(std::unique_ptr<T> &&owner) { return to_word(own(owner.release()).release()); }
    static word give(const std::unique_ptr<T> &owner) { return bindweed::give(owner.get()); }
};

template <class T> struct Codec<std::shared_ptr<T>> {
    static std::shared_ptr<T> take(word value) {
        Box *box = box_of(value);
        if (!box) return nullptr;
        T *object = &get<T>(box);
        if (box->shared) return std::shared_ptr<T>(box->shared, object);
        host.retain(box->cell);
        return std::shared_ptr<T>(object, [cell = box->cell](T *) { host.release(cell); });
    }
    static word give(const std::shared_ptr<T> &owner) {
        Boxed box = borrow(owner.get());
        if (box) box->shared = std::const_pointer_cast<std::remove_cv_t<T>>(owner);
        return to_word(box.release());
    }
};

// A member or element in place: an object is borrowed where a result would be copied.
template <class T> word give_in_place(T &value, bool readonly) {
    if constexpr (is_bound<T>) {
        Boxed box = borrow(std::addressof(value));
        box->readonly |= readonly;
        return to_word(box.release());
    } else if constexpr (std::is_same_v<std::remove_cv_t<std::remove_extent_t<T>>, char> &&
                         std::is_array_v<T>) {
        return pack_text({value, strnlen(value, std::extent_v<T>)});
    } else if constexpr (std::is_array_v<T>) {
        word *words = allocate_words(std::extent_v<T>, std::extent_v<T>);
        for (std::size_t i = 0; i < std::extent_v<T>; ++i) {
            words[1 + i] = give_in_place(value[i], readonly);
        }
        return to_word(words);
    } else {
        return give(value);
    }
}

// Python has checked an array's length.
template <class T> void assign(T &target, word value) {
    if constexpr (!std::is_array_v<T>) {
        target = take<T>(value);
    } else if constexpr (std::is_same_v<std::remove_extent_t<T>, char>) {
        const Buffer text = buffer_of(value);
        std::memset(target, 0, sizeof target);
        std::memcpy(target, text.data, text.bytes);
    } else {
        // Through a copy, as the new elements may be views of the old ones.
        struct Copy {
            T elements;
        };
        const auto copy = std::make_unique<Copy>();
        const Items<word> items = items_of<word>(value);
        for (std::size_t i = 0; i < items.size(); ++i) assign(copy->elements[i], items[i]);
        *reinterpret_cast<Copy *>(&target) = std::move(*copy);
    }
}

// C++ would silently cut a value that a bit-field has no room for.
template <class T> T fitting(T value, int bits) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        const T rest = bits >= int(8 * sizeof(T)) ? 0 : value >> (bits - std::is_signed_v<T>);
        if (rest != 0 && !(std::is_signed_v<T> && rest == T(-1))) {
            throw overflow(std::to_string(value) + " does not fit in " + std::to_string(bits) +
                           " bits");
        }
    }
    return value;
}

template <class T> using Same = T;

// Converts a default argument as its parameter would.
template <class T> T as(T value) { return value; }

// The default of a reference parameter, which may be a temporary.
template <class T> class Default {
public:
    T &operator()(T &value) { return value; }
    T &operator()(std::remove_const_t<T> &&value) { return kept_.emplace(std::move(value)); }

private:
    std::optional<std::remove_const_t<T>> kept_;
};

}  // namespace bindweed
