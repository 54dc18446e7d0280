// Objects of bound classes: by value, by reference, and in smart pointers.
#pragma once

#include "../classes.hpp"

namespace bindweed {

// What a parameter asks of an object.
struct Wanted {
    const Type &type;
    bool for_writing;
    const Parameter *const *sources = nullptr;  // what converts to the class

    std::string name() const;
    int fit(Value value) const;
    void *load(Value value, Call &call) const;
    void *take_over(Value value, Call &call, Overrides *(*overrides_of)(void *)) const;
};

template <class T> inline constexpr Wanted wanted{type_of<Plain<T>>, !std::is_const_v<T>};

// Among a class's sources: it has a constructor from text that is not `explicit`.
struct AnyText {};

template <> struct Caster<AnyText> {
    static std::string name() { return "str"; }
    static int fit(Value value, bool);
    static AnyText load(Value, Call &) { return {}; }
};

template <> struct Caster<Boxed> {
    static Ref cast(Boxed box, Call &call);
};

// As a parameter of its own, an object is not copied. `T &` stands for one that is changed.
template <class T> struct Caster<const T &, std::enable_if_t<is_bound<T>>> {
    static constexpr Wanted any{type_of<T>, false, Class<T>::Sources::all};
    static std::string name() { return any.name(); }
    static int fit(Value value, bool) { return any.fit(value); }
    static const T &load(Value value, Call &call) {
        return *static_cast<T *>(any.load(value, call));
    }
};

template <class T> struct Caster<T &, std::enable_if_t<is_bound<T> && !std::is_const_v<T>>> {
    static std::string name() { return wanted<T>.name(); }
    static int fit(Value value, bool) { return wanted<T>.fit(value); }
    static T &load(Value value, Call &call) {
        return *static_cast<T *>(wanted<T>.load(value, call));
    }
};

template <class T> struct Caster<T, std::enable_if_t<is_bound<T>>> : Caster<const T &> {
    static T load(Value value, Call &call) { return Caster<const T &>::load(value, call); }
    template <class U> static Ref cast(U &&value, Call &call) {
        return bindweed::cast(own(new Plain<T>(std::forward<U>(value))), call);
    }
};

// The `self` of a constructor, which has no C++ object yet.
template <class T> struct New {};
void require_object(Value value);

template <class T> struct Caster<New<T>> {
    static std::string name() { return wanted<T>.name(); }
    static int fit(Value, bool) { return exact; }
    static New<T> load(Value value, Call &) { return require_object(value), New<T>(); }
};

// The same for a class with virtual methods. It has no `methods` unless it is a Python subclass.
template <class T> struct Subclass {
    Methods methods;
};
Methods load_methods(Value value, const char *path, Call &call);

template <class T> struct Caster<Subclass<T>> : Caster<New<T>> {
    static Subclass<T> load(Value value, Call &call) {
        return {load_methods(value, Class<T>::path, call)};
    }
};

// The base for pointers of any kind to an object.
template <class T> struct OrNone {
    static std::string name() { return concatenated({wanted<T>.name(), " | None"}); }
    static int fit(Value value, bool) {
        return python::is_none(value) ? exact : wanted<T>.fit(value);
    }
    static T *load(Value value, Call &call) {
        return static_cast<T *>(python::is_none(value) ? nullptr : wanted<T>.load(value, call));
    }
};

// A pointer that the function frees or takes.
template <class T> struct Consumed;

template <class T> struct Caster<Consumed<T>> : OrNone<const T> {
    static T *load(Value value, Call &call) {
        return static_cast<T *>(wanted<T>.take_over(value, call, [](void *object) -> Overrides * {
            if constexpr (!Class<Plain<T>>::polymorphic) return nullptr;
            else return dynamic_cast<Overrides *>(static_cast<Plain<T> *>(object));
        }));
    }
};

template <class T> struct Caster<std::unique_ptr<T>> : OrNone<const T> {
    static std::unique_ptr<T> load(Value value, Call &call) {
        return std::unique_ptr<T>(Caster<Consumed<T>>::load(value, call));
    }
    static Ref cast(std::unique_ptr<T> &&owner, Call &call) {
        return bindweed::cast(own(owner.release()), call);
    }
    static Ref cast(const std::unique_ptr<T> &owner, Call &call) {
        return bindweed::cast(borrow(owner.get()), call);
    }
};

template <class T> struct Caster<std::shared_ptr<T>> : OrNone<T> {
    static std::shared_ptr<T> load(Value value, Call &call) {
        T *object = OrNone<T>::load(value, call);
        if (!object) return nullptr;
        const Box &box = *call.slot->box;
        return {box.shared ? box.shared : python::share(static_cast<Value>(box.cell)), object};
    }
    static Ref cast(const std::shared_ptr<T> &owner, Call &call) {
        Boxed box = borrow(owner.get());
        if (box) box->shared = std::const_pointer_cast<std::remove_cv_t<T>>(owner);
        return bindweed::cast(std::move(box), call);
    }
};

}  // namespace bindweed
