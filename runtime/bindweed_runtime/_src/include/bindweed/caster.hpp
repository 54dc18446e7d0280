// A caster converts one C++ type from and to Python. It has these static members:
//
//     std::string name()               the Python type, for messages
//     int fit(Value, bool deep)        how well a value suits, to choose among overloads. Without
//                                      `deep` it may be too kind, and need not look at items
//     T load(Value, Call &)            throws if the value does not suit
//     Ref cast(const T &, Call &)
#pragma once

#include "call.hpp"

namespace bindweed {

template <class T, class = void> struct Caster {
    static_assert(!std::is_same_v<T, T>, "bindweed has no caster for this type");
};

// Levels of fit. A few points more rank the overloads of one level.
// A last resort loses to any number of other conversions.
constexpr int no_fit = 0, last_resort = 10, converted = 50, exact = 100;

template <class T> using Plain = std::remove_cv_t<std::remove_reference_t<T>>;

// For names. `operator+` would be inlined into the caster of every type.
std::string concatenated(std::initializer_list<std::string_view> parts);

template <class T> Ref cast(T &&value, Call &call) {
    return Caster<Plain<T>>::cast(std::forward<T>(value), call);
}

// The base for the caster of a T that Python sees as a Model. It calls `from` and `to`.
template <class T, class Model> struct Like : Caster<Model> {
    static T load(Value value, Call &call) {
        return Caster<T>::from(Caster<Model>::load(value, call));
    }
    static Ref cast(const T &value, Call &call) {
        return Caster<Model>::cast(Model(Caster<T>::to(value)), call);
    }
};

template <class T> void load_slot(Value value, Call &call) {
    using Loaded = decltype(Caster<T>::load(value, call));
    if constexpr (std::is_reference_v<Loaded>)
        call.slot->put<std::remove_reference_t<Loaded>>(Caster<T>::load(value, call));
    else call.slot->store<Loaded>(Caster<T>::load(value, call));
}

// A result that is declared as a reference is copied from, and any other is moved from.
template <class T> Ref cast_slot(Slot &slot, Call &call) {
    return cast(std::forward<T>(slot.get<std::remove_reference_t<T>>()), call);
}

template <class T>
inline constexpr Parameter parameter{Caster<T>::name, Caster<T>::fit, load_slot<T>};

template <class... T> struct Takes {
    static constexpr const Parameter *all[] = {&parameter<T>..., nullptr};
};
template <class... T> struct Gives {
    static constexpr Result all[] = {cast_slot<T>..., nullptr};
};

template <class Taken, class Given> inline Signature signature{Taken::all, Given::all};

}  // namespace bindweed
