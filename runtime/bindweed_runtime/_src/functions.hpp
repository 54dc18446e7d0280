// What makes a native object stand in for a Python function.
#pragma once

#include "common.hpp"

// The vectorcall protocol (PEP 590). It joined the limited API in 3.12, unchanged from 3.11.
using Vectorcall = PyObject *(*)(PyObject *, PyObject *const *, std::size_t, PyObject *);
constexpr unsigned has_vectorcall = 1U << 11;
inline Py_ssize_t count_in(std::size_t flags) { return flags & (SIZE_MAX >> 1); }

constexpr unsigned function_flags =
    (internal & ~Py_TPFLAGS_HAVE_GC) | Py_TPFLAGS_METHOD_DESCRIPTOR | has_vectorcall;

inline PyObject *method_type;

inline PyObject *keywords_of(PyObject *const *values, PyObject *names) {
    Ref keywords(PyDict_New());
    for (Py_ssize_t i = 0; keywords && i < Py_SIZE(names); ++i) {
        if (PyDict_SetItem(keywords, PyTuple_GetItem(names, i), values[i]) < 0) return nullptr;
    }
    return keywords.release();
}

// The values for `names` follow the `count` positional arguments.
inline PyObject *call_as_tuple(ternaryfunc call, PyObject *callable, PyObject *const *arguments,
                               Py_ssize_t count, PyObject *names = nullptr) {
    const Ref tuple(tuple_of(arguments, count));
    const Ref keywords(tuple && names ? keywords_of(arguments + count, names) : nullptr);
    return tuple && (keywords || !names) ? call(callable, tuple, keywords) : nullptr;
}

inline PyObject *bind_method(PyObject *self, PyObject *instance, PyObject *) {
    if (!instance || instance == Py_None) return Py_NewRef(self);
    return PyObject_CallFunctionObjArgs(method_type, self, instance, nullptr);
}

inline PyObject *qualified_name(PyObject *self, PyObject *) {
    return PyObject_GetAttrString(self, "__qualname__");
}
