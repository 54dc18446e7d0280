// Data whose length a preset gives: bytes, a view of numbers, or a list of anything else.
#pragma once

#include "fields.hpp"

namespace bindweed {

template <class T> constexpr char view_format() {
    if constexpr (std::is_void_v<T> || is_char<T>) return 'B';
    else if constexpr (std::is_enum_v<T> || sizeof(T) > 8) return 0;
    else return format_of<std::remove_cv_t<T>>();
}

template <class T> constexpr std::size_t item_size() {
    if constexpr (std::is_void_v<T>) return 1;
    else return sizeof(T);
}

// The bytes of `count` items. It refuses a count that is past `room`, or past a buffer of Python's.
Buffer checked_bytes(const volatile void *data, long double count, std::size_t item_size,
                     std::size_t room, Call &call);

// `bytes` for constant bytes. Otherwise a memoryview, which keeps what the call's results keep.
Ref cast_view(const Buffer &buffer, char format, bool is_const, Call &call);
Ref view_of(Value span, char format);

// From now on the results keep the box, and through it what they kept before.
void add_owner(Boxed box, Refs &owners, Call &call);

template <class T> struct Counted {
    T *data;
    long double count;
    std::size_t room = SIZE_MAX;
    bool readonly = std::is_const_v<T>, is_text = false;
    Boxed owner = nullptr;

    Counted &&within(std::size_t items, bool is_readonly) && {
        return room = items, readonly |= is_readonly, std::move(*this);
    }
    Counted &&as_text() && { return is_text = true, std::move(*this); }
    template <auto Free> Counted &&freed_by() && {
        return owner = allocated<T, Free>(data).box, std::move(*this);
    }
};

template <class T> Counted<T> counted(T *data, long double count) { return {data, count}; }

template <class T> struct Caster<Counted<T>> {
    static Ref cast(Counted<T> &&items, Call &outer) {
        if (!items.data) return python::none();
        Call call;
        call.owners = outer.owners;
        if (items.owner) add_owner(std::move(items.owner), call.held, call);
        Buffer buffer = checked_bytes(items.data, items.count, item_size<T>(), items.room, call);
        buffer.readonly |= items.readonly;
        if (items.is_text) return cast_text({static_cast<char *>(buffer.data), buffer.bytes});
        if constexpr (view_format<T>() != 0) {
            return cast_view(buffer, view_format<T>(), std::is_const_v<T>, call);
        } else {
            Refs all;
            for (std::size_t i = 0; i < buffer.bytes / sizeof(T); ++i)
                all.add(bindweed::cast(InPlace<T>{items.data + i, bool(buffer.readonly)}, call));
            return python::list_of(all);
        }
    }
};

// The field `Data` points to so many items: `Constant` times the fields `Factors`.
template <auto Data, std::size_t Constant, auto... Factors> struct FieldLength {
    template <class Struct> static void check(const Struct &object, Call &call) {
        using Item = std::remove_pointer_t<Plain<decltype(object.*Data)>>;
        const long double count = product(Constant, object.*Factors...);
        if (object.*Data && count > 0)
            checked_bytes(object.*Data, count, item_size<Item>(), SIZE_MAX, call);
    }
};

// A struct that is refused if one of its lengths reaches past a buffer of Python's.
template <class T, class Struct, class... Lengths> struct WithFieldLengths;

template <class T, class Struct, class... Lengths>
struct Caster<WithFieldLengths<T, Struct, Lengths...>> : Caster<T> {
    static decltype(auto) load(Value value, Call &call) {
        if (Caster<const Struct &>::fit(value, true)) {
            Slot slot;
            Call within;
            within.slot = &slot;
            const Struct &object = Caster<const Struct &>::load(value, within);
            within.owners = within.held;
            (Lengths::check(object, within), ...);
        }
        return Caster<T>::load(value, call);
    }
};

}  // namespace bindweed
