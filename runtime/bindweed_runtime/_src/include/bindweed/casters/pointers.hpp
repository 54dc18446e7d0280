// Raw pointers: to numbers, text and `void`, to objects, and to what only cffi can name.
#pragma once

#include "numbers.hpp"
#include "objects.hpp"
#include "text.hpp"

namespace bindweed {

// What a pointer to numbers points to.
struct Pointee {
    char format;  // 'c' for char, and 0 for void
    bool is_const;
    const char *enum_path;
    bool is_text;  // so it also takes a str

    std::string name() const;
    int fit(Value value, bool deep) const;
    void *load(Value value, Call &call, std::size_t least_bytes = 0) const;
    Ref cast(const volatile void *address, Call &call) const;
};

template <class T> constexpr bool is_char = std::is_same_v<std::remove_cv_t<T>, char>;

template <class T> inline constexpr Pointee pointee{
    is_char<T> ? 'c' : format_of<std::remove_cv_t<T>>(), std::is_const_v<T>,
    enum_path<std::remove_cv_t<T>>, is_char<T> && std::is_const_v<T>};

// A C string is copied to end in a zero. A `Pointer` is passed as it is.
const char *load_c_string(Value value, Call &call);

template <class T>
struct Caster<T *, std::enable_if_t<std::is_void_v<T> || format_of<std::remove_cv_t<T>>() != 0>> {
    static std::string name() { return pointee<T>.name(); }
    static int fit(Value value, bool deep) { return pointee<T>.fit(value, deep); }
    static T *load(Value value, Call &call) {
        if constexpr (pointee<T>.is_text) return load_c_string(value, call);
        else return static_cast<T *>(pointee<T>.load(value, call));
    }
    static Ref cast(T *address, Call &call) {
        if constexpr (is_char<T>) return address ? cast_text(address) : python::none();
        else return pointee<T>.cast(address, call);
    }
};

// A length that is a product. Two negative factors must not pass for a positive one.
template <class... T> long double product(T... factors) {
    return ((static_cast<long double>(factors) < 0) || ...)
               ? -1
               : (static_cast<long double>(factors) * ...);
}

// An array parameter, of at least so many items; or with none, text whose length is passed too.
template <class T, std::size_t Least> struct Sized;

template <class T, std::size_t Least> struct Caster<Sized<T, Least>> : Caster<T *> {
    static T *load(Value value, Call &call) {
        return static_cast<T *>(pointee<T>.load(value, call, Least * sizeof(T)));
    }
};

// A pointer to an object may also be a `Pointer` or a cffi pointer to the first of an array.
int fit_objects(Value value, const char *path);
void *load_objects(Value value, const Wanted &wanted, Call &call);

int fit_cdata(Value value, const char *c_type);
void *load_cdata(Value value, const char *c_type, Call &call);
Ref cast_cdata(const volatile void *address, const char *c_type, Call &call);

// The name in the package's `ffi` of a pointer to a template's instance that no rule names.
template <class T> inline constexpr const char *given_as_cdata = nullptr;

template <class T> struct Caster<T *, std::enable_if_t<is_bound<T>>> : OrNone<T> {
    static bool is_array(Value value) {
        return python::kind_of(value) & (python::pointer | python::cdata);
    }
    static int fit(Value value, bool deep) {
        return is_array(value) ? fit_objects(value, wanted<T>.type.path)
                               : OrNone<T>::fit(value, deep);
    }
    static T *load(Value value, Call &call) {
        if (is_array(value)) return static_cast<T *>(load_objects(value, wanted<T>, call));
        return OrNone<T>::load(value, call);
    }
    static Ref cast(T *object, Call &call) {
        if (const char *name = given_as_cdata<Plain<T>>) return cast_cdata(object, name, call);
        return bindweed::cast(borrow(object), call);
    }
};

// The shim gives the name in the package's `ffi` of each other pointer.
template <class T> inline constexpr const char *c_type = nullptr;

template <class T> struct Caster<T *, std::enable_if_t<bool(c_type<T *>)>> {
    static std::string name() { return concatenated({"<cdata '", c_type<T *>, "'> | None"}); }
    static int fit(Value value, bool) { return fit_cdata(value, c_type<T *>); }
    static T *load(Value value, Call &call) { return (T *)load_cdata(value, c_type<T *>, call); }
    static Ref cast(T *address, Call &call) { return cast_cdata(address, c_type<T *>, call); }
};

// A result that Python frees, and that is of no bound class.
template <class T> struct Allocated {
    Boxed box;
};

Boxed own_memory(const void *address, void (*destroy)(Box *));
Ref cast_allocated(Boxed box, Ref (*cast)(void *address, Call &call));

template <class T, auto Free> Allocated<T> allocated(T *address) {
    return {own_memory(address, [](Box *box) {
        Free(static_cast<std::remove_cv_t<T> *>(box->object));
        delete_box(box);
    })};
}

template <class T> struct Caster<Allocated<T>> {
    static Ref cast(Allocated<T> &&memory, Call &) {
        return cast_allocated(std::move(memory.box), [](void *address, Call &call) {
            return bindweed::cast(static_cast<T *>(address), call);
        });
    }
};

}  // namespace bindweed
