// Small helpers over CPython's limited API.
#pragma once

#include <runtime.hpp>

// At exit, Python ends a daemon thread by unwinding its stack, without the GIL. Destructors must
// not run then, as they would drop references.
#ifdef __cpp_exceptions
#error "compile the runtime with -fno-exceptions"
#endif

using namespace bindweed;

struct Drop {
    void operator()(PyObject *object) const { Py_DECREF(object); }
};
using Owned = std::unique_ptr<PyObject, Drop>;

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

constexpr unsigned collected = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC;
constexpr unsigned internal =
    collected | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION;
