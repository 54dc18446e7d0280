// Small helpers over CPython's limited API.
#pragma once

#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <structmember.h>

#include <bindweed/box.hpp>

// At exit, Python ends a daemon thread by unwinding its stack, without the GIL. Destructors must
// not run then, as they would drop references.
#ifdef __cpp_exceptions
#error "compile the runtime with -fno-exceptions"
#endif

using bindweed::Box;
using bindweed::word;

// Owns one reference.
class Ref {
public:
    explicit Ref(PyObject *object = nullptr) : object_(object) {}
    Ref(const Ref &) = delete;
    ~Ref() { Py_XDECREF(object_); }

    operator PyObject *() const { return object_; }
    PyObject *get() const { return object_; }
    PyObject *release() {
        PyObject *object = object_;
        object_ = nullptr;
        return object;
    }

private:
    PyObject *object_;
};

template <class T> T *as(PyObject *object) { return reinterpret_cast<T *>(object); }
template <class T> PyObject *object_of(T *object) { return reinterpret_cast<PyObject *>(object); }
template <class T> word word_of(T *address) { return reinterpret_cast<word>(address); }
template <class F> void *slot(F *function) { return reinterpret_cast<void *>(function); }
template <class F> PyCFunction method(F *function) {
    return reinterpret_cast<PyCFunction>(slot(function));
}

// Zeroed, and tracked by the collector.
template <class T> T *allocate(PyTypeObject *type) { return as<T>(PyType_GenericAlloc(type, 0)); }

inline void free_instance(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_GC_Del(self);
    Py_DECREF(type);
}

inline PyObject *raise(PyObject *kind, const char *message) {
    PyErr_SetString(kind, message);
    return nullptr;
}

inline PyObject *tuple_of(PyObject *const *items, Py_ssize_t count) {
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; tuple && i < count; ++i) PyTuple_SetItem(tuple, i, Py_NewRef(items[i]));
    return tuple;
}

// Several times quicker than PyLong_AsLongLong, for an address.
inline word word_in(PyObject *number) {
    int overflow;
    const word value = PyLong_AsLongLongAndOverflow(number, &overflow);
    return overflow ? PyLong_AsLongLong(number) : value;
}

constexpr unsigned collected = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC;
constexpr unsigned internal =
    collected | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION;

inline PyTypeObject *cell_type, *wire_type, *object_type, *converter_type;
inline PyTypeObject *dispatcher_type, *shortcut_type;
inline PyObject *omitted;  // the default of an argument that C++ fills in
