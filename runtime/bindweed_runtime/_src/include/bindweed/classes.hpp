// Putting objects of bound classes into boxes.
#pragma once

#include <typeinfo>

#include "caster.hpp"

namespace bindweed {

void drop_cell(Box *box);

// A box that Python does not have yet owns itself.
struct DropBox {
    void operator()(Box *box) const {
        if (!box->cell) box->destroy(box);
        else if (box->owns_cell) drop_cell(box);
    }
};
using Boxed = std::unique_ptr<Box, DropBox>;

// The shim specializes this for each bound class, deriving from Bound.
template <class T> struct Class {
    static constexpr bool bound = false;
};

template <class T> constexpr bool is_bound = Class<std::remove_cv_t<T>>::bound;

template <class T, class... Ancestors> struct Bound {
    static constexpr bool bound = true, polymorphic = false, copy_for_callbacks = false;
    static constexpr const void *lineage[] = {&tag<T>, &tag<Ancestors>..., nullptr};
    static constexpr const HandleOperations *handle = nullptr;
    using Sources = Takes<>;  // of implicit conversions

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
template <class T> using Unnamed =
    std::remove_cv_t<std::remove_pointer_t<std::remove_all_extents_t<T>>>;

template <class T>
inline Type type_of{Class<T>::path, &tag<T>, Class<T>::upcast, Class<T>::lineage, Class<T>::handle};

// For each virtual method of a class, a weak reference to what overrides it in Python, or null.
using Methods = std::vector<std::shared_ptr<void>>;

// A second base of each class whose virtual methods Python overrides.
// Its names are in scope there, and must not hide the library's.
struct Overrides {
    virtual ~Overrides();
    void *python_method(std::size_t index) const {
        return index < python_methods.size() ? python_methods[index].get() : nullptr;
    }
    void hand_back_to_python();

    Box *python_box = nullptr;
    Methods python_methods;
    std::shared_ptr<void> python_half;  // kept while C++ owns the object
};

Boxed make_box(const void *object, const Type &type, void (*destroy)(Box *), bool readonly);
void delete_box(Box *box);
void enroll(const std::type_info &info, const Type &type);
void find_dynamic_type(Box &box, const std::type_info &info, const void *whole,
                       const Overrides *overrides);

// The Type of T for Python, and from now on for results that are declared as a base of T.
template <class T> void *enrolled() {
    if constexpr (Class<T>::polymorphic) enroll(typeid(T), type_of<T>);
    return &type_of<T>;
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
        if (box->owned) Free(static_cast<Plain *>(box->as(&tag<Plain>)));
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

template <class T, class Overriding> Boxed own_overriding(Overriding *object, Methods methods) {
    Boxed box = own_with<T, delete_overriding<T, Overriding>>(object);
    object->python_box = box.get();
    object->python_methods = std::move(methods);
    box->overridden = true;
    return box;
}

// One element of Pointer.allocate.
template <class T> void place(std::uintptr_t address, bool construct) {
    T *object = reinterpret_cast<T *>(address);
    if (construct) ::new (object) T();
    else object->~T();
}

}  // namespace bindweed
