// bool, integers, floating-point numbers and enums.
#pragma once

#include "../caster.hpp"

namespace bindweed {

// The format character of a number type, as in Python's `struct`; 0 for any other.
template <class T> constexpr char format_of() {
    if constexpr (std::is_enum_v<T>) return format_of<std::underlying_type_t<T>>();
    else if constexpr (std::is_same_v<T, bool>) return '?';
    else if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? 'f' : 'd';
    else if constexpr (!std::is_integral_v<T>) return 0;
    else return (std::is_signed_v<T> ? " bh i   q" : " BH I   Q")[sizeof(T)];
}

// Not templates, so that each is compiled once, with Python's headers.
int fit_integer(Value value, char format);
word load_integer(Value value, char format);
Ref cast_integer(word value, char format);
int fit_real(Value value, char format);
double load_real(Value value, char format);
Ref cast_real(double value);

// The shim names each bound enum. Any other is a plain number.
template <class T> inline constexpr const char *enum_path = nullptr;

template <class T>
struct Caster<T, std::enable_if_t<(std::is_integral_v<T> && !std::is_same_v<T, char>)
                                  || (std::is_enum_v<T> && !enum_path<T>)>> {
    static constexpr char format = format_of<T>();
    static std::string name() { return format == '?' ? "bool" : "int"; }
    static int fit(Value value, bool) { return fit_integer(value, format); }
    static T load(Value value, Call &) { return T(load_integer(value, format)); }
    static Ref cast(T value, Call &) { return cast_integer(word(value), format); }
};

template <class T> struct Caster<T, std::enable_if_t<std::is_floating_point_v<T>>> {
    static std::string name() { return "float"; }
    static int fit(Value value, bool) { return fit_real(value, format_of<T>()); }
    static T load(Value value, Call &) { return T(load_real(value, format_of<T>())); }
    static Ref cast(T value, Call &) { return cast_real(double(value)); }
};

// Python builds the class of an enum on first use.
struct EnumClass {
    const char *path;
    char format;
    std::atomic<Value> cls{nullptr}, members{nullptr};

    std::string name() const;
    bool has(Value value);
    word load(Value value);
    Ref cast(word value);
};

template <class T> struct Caster<T, std::enable_if_t<std::is_enum_v<T> &&bool(enum_path<T>)>> {
    static inline EnumClass python{enum_path<T>, format_of<T>()};
    static std::string name() { return python.name(); }
    static int fit(Value value, bool) { return python.has(value) ? exact + 20 : no_fit; }
    static T load(Value value, Call &) { return T(python.load(value)); }
    static Ref cast(T value, Call &) { return python.cast(word(value)); }
};

// C++ would silently cut a value that a bit-field has no room for.
template <class T> T fitting(T value, int bits) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        const T rest = bits >= int(8 * sizeof(T)) ? 0 : value >> (bits - std::is_signed_v<T>);
        if (rest != 0 && !(std::is_signed_v<T> && rest == T(-1)))
            throw overflow(std::to_string(value) + " does not fit in " + std::to_string(bits)
                           + " bits");
    }
    return value;
}

}  // namespace bindweed
