// Putting objects of bound classes into boxes.
#pragma once

#include <new>
#include <typeinfo>

#include "call.hpp"

namespace bindweed {

// The shim specializes this for each bound class, deriving from Bound.
template <class T> struct Class {
    static constexpr bool bound = false;
};

template <class T> constexpr bool is_bound = Class<std::remove_cv_t<T>>::bound;

template <class T, class... Ancestors> struct Bound {
    static constexpr bool bound = true, handle = false, polymorphic = false;
    static constexpr bool copy_for_callbacks = false;

    static void free(T *object) { delete object; }

    static void *upcast(void *object, const void *wanted) {
        void *found = wanted == &tag<T> ? object : nullptr;
        ((found = wanted == &tag<Ancestors> ? as_base<Ancestors>(object) : found), ...);
        return found;
    }

    template <class Base> static void *as_base(void *object) {
        if constexpr (!std::is_convertible_v<T *, Base *>) return nullptr;  // it occurs twice
        else return static_cast<Base *>(static_cast<T *>(object));
    }
};

// The type of an unnamed struct, from that of a member or variable declared with it.
template <class T>
using Unnamed = std::remove_cv_t<std::remove_pointer_t<std::remove_all_extents_t<T>>>;

template <class T> Boxed own(T *object);

template <class T> constexpr Type describe() {
    Type type{Class<T>::path, &tag<T>, Class<T>::upcast, nullptr, nullptr};
    if constexpr (Class<T>::handle) {
        type.identify = [](const void *object) {
            return to_word(Class<T>::identify(*static_cast<const T *>(object)));
        };
        type.clone = [](const void *object) {
            return own(new T(*static_cast<const T *>(object))).release();
        };
    }
    return type;
}

template <class T> inline constexpr Type type_of = describe<T>();

// A second base of each class whose virtual methods Python overrides.
// Its names are in scope there, and must not hide the library's.
struct Overrides {
    virtual ~Overrides();
    void *python_method(std::size_t index) const;
    void attach_to_python(Box *box, word methods);
    void hand_back_to_python();

    Box *python_box = nullptr;
    word python_methods = 0;
    bool python_retained = false;  // C++ owns the object, and so keeps its Python half
};

Boxed make_box(const void *object, const Type &type, void (*destroy)(Box *), bool readonly);
void delete_box(Box *box);
void enroll(const std::type_info &info, const Type &type);
void find_dynamic_type(Box &box, const std::type_info &info, const void *whole,
                       const Overrides *overrides);

// The Type of T for Python, and from now on for results that are declared as a base of T.
template <class T> word enrolled() {
    if constexpr (Class<T>::polymorphic) enroll(typeid(T), type_of<T>);
    return to_word(&type_of<T>);
}

template <class T> Boxed box_with(T *object, void (*destroy)(Box *)) {
    using Plain = std::remove_cv_t<T>;
    if (!object) return nullptr;
    Boxed box = make_box(object, type_of<Plain>, destroy, std::is_const_v<T>);
    if constexpr (Class<Plain>::polymorphic) {
        find_dynamic_type(*box, typeid(*object), dynamic_cast<const void *>(object),
                          dynamic_cast<const Overrides *>(object));
    }
    return box;
}

template <class T> Boxed borrow(T *object) { return box_with(object, delete_box); }

template <class T, auto Free> Boxed own_with(T *object) {
    using Plain = std::remove_cv_t<T>;
    Boxed box = box_with(object, [](Box *box) {
        if (box->owned) Free(static_cast<Plain *>(box->type->upcast(box->object, &tag<Plain>)));
        delete_box(box);
    });
    if (box) box->owned = !box->wrapper;
    if constexpr (Class<Plain>::polymorphic) {
        if (box && box->wrapper)
            dynamic_cast<Overrides &>(const_cast<Plain &>(*object)).hand_back_to_python();
    }
    return box;
}

template <class T> Boxed own(T *object) {
    return own_with<T, Class<std::remove_cv_t<T>>::free>(object);
}

template <class T, class Overriding> void delete_overriding(T *object) {
    delete static_cast<Overriding *>(object);
}

template <class T, class Overriding> Boxed own_overriding(Overriding *object, word targets) {
    Boxed box = own_with<T, delete_overriding<T, Overriding>>(object);
    object->attach_to_python(box.get(), targets);
    return box;
}

// Memory of no bound class, which Python frees with `Free`.
template <class T, auto Free> word own_memory(T *address) {
    static constexpr Type memory{"", nullptr, nullptr, nullptr, nullptr};
    if (!address) return 0;
    const auto destroy = [](Box *box) {
        Free(static_cast<std::remove_cv_t<T> *>(box->object));
        delete_box(box);
    };
    Boxed box = make_box(address, memory, destroy, std::is_const_v<T>);
    box->owned = true;
    return to_word(box.release());
}

// Ends Python's ownership, so that C++ may take the object.
void surrender(Box *box, Overrides *overrides);

template <class T> T *take_over(Box *box) {
    if (!box) return nullptr;
    T *object = &get<T>(box);
    Overrides *overrides = nullptr;
    if constexpr (Class<std::remove_cv_t<T>>::polymorphic) {
        overrides = dynamic_cast<Overrides *>(const_cast<std::remove_cv_t<T> *>(object));
    }
    surrender(box, overrides);
    return object;
}

// A handle class is reset in a copy, as other objects may share the box and need what it holds.
Boxed clone(Box *box);
Boxed reidentified(Boxed box);

// One element of Pointer.allocate.
template <class T> void place(word address, bool construct) {
    T *object = reinterpret_cast<T *>(address);
    if (construct) ::new (object) T();
    else object->~T();
}

}  // namespace bindweed
