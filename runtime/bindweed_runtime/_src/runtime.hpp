// What `_native` shares with the engine of each package: the objects that own memory.
#pragma once

#include <pyconfig.h>
#ifndef Py_GIL_DISABLED
#define Py_LIMITED_API 0x030B0000
#endif
#include <Python.h>
#include <structmember.h>

#include <bindweed/box.hpp>

#include "platform.hpp"

namespace bindweed {

// The owner of one Box. A C++ object lives as long as its cell, which the Python object, each
// call in flight and each object that needs it refer to. So `close()` only drops a reference.
struct Cell {
    PyObject_HEAD Box *box;
    PyObject *cls;
    struct Links *links;    // what it keeps alive
    Cell *root;             // among those; null unless its object is borrowed
    Py_ssize_t keepers;     // how many cells link to it
    Cell *previous, *next;  // among all that have a box, for `live_objects`
    bool is_tracked;        // by the collector
};

// The base of every bound class.
struct Object {
    PyObject_HEAD PyObject *cell;
    PyObject *weak_references;
    Py_hash_t last_hash;  // so that a closed object can still be found in a dict
};

// A range of bytes, with what keeps them alive.
struct Span {
    PyObject_HEAD Buffer buffer;
    PyObject *owner;
    PyObject *hidden;  // kept from the collector, as C++ may call it while a cycle is torn down
    Py_buffer view;    // if the bytes are a Python buffer's
    void *block;       // if they are its own
    std::size_t mapped_bytes;
    void (*free_block)(Span *);
};

// A thing that a cell keeps may be any Python object. A tuple stands for its items.
struct Runtime {
    PyTypeObject *cell_type, *object_type, *span_type;
    Cell *closed_cell;
    PyObject *omitted;  // the default of an argument that C++ fills in
    std::atomic<bool> callbacks_exist;
    std::atomic<std::uint64_t> clock;  // counts the calls of `hold`

    Cell *(*new_cell)(Box *box, PyObject *cls);  // takes the box, even when it fails
    Cell *(*new_anchor)();                       // has no object, and is only borrowed from
    PyObject *(*new_object)(PyObject *cls, Cell *cell);
    PyObject *(*new_span)(Buffer buffer, PyObject *owner);
    PyObject *(*export_buffer)(PyObject *exporter, int flags);
    void (*keep)(Cell *cell, PyObject *thing);
    void (*borrow_from)(Cell *cell, PyObject *owner);
    // Replaces what was held under the name before the clock read `since`.
    void (*hold)(Cell *cell, const char *name, PyObject *thing, std::uint64_t since);
    PyObject *(*held)(Cell *cell, const char *name);      // a tuple
    PyObject *(*needs)(PyObject *thing, bool with_held);  // what its cells keep, and the rest of it
    void (*invalidate)(Cell *cell);
    PyObject *(*allocate_span)(std::size_t bytes, std::size_t alignment);
};

inline Runtime *runtime;

template <class T> T *as(void *object) { return static_cast<T *>(object); }
template <class T> PyObject *object_of(T *object) { return reinterpret_cast<PyObject *>(object); }
template <class F> void *slot(F *function) { return reinterpret_cast<void *>(function); }
template <class F> PyCFunction method(F *function) {
    return reinterpret_cast<PyCFunction>(slot(function));
}

inline bool is_cell(PyObject *thing) { return Py_TYPE(thing) == runtime->cell_type; }
inline bool is_object(PyObject *thing) { return PyObject_TypeCheck(thing, runtime->object_type); }
inline bool is_borrowed(const Box *box) { return !box->owned && !box->shared; }

// Without the GIL, this keeps other threads from an object until the scope ends or blocks.
struct Exclusive {
#ifdef Py_GIL_DISABLED
    explicit Exclusive(void *object) { PyCriticalSection_Begin(&section, as<PyObject>(object)); }
    ~Exclusive() { PyCriticalSection_End(&section); }
    PyCriticalSection section;
#else
    explicit Exclusive(void *) {}
#endif
};

// Without the GIL, this one lock stands in for it. It covers all cells, as a change to one reaches
// others, and each call, until that blocks or "releases the GIL".
struct RuntimeLock : Exclusive {
    RuntimeLock() : Exclusive(runtime->closed_cell) {}
};

// A new reference.
inline Cell *cell_of(PyObject *object) {
    const Exclusive guard(object);
    PyObject *cell = as<Object>(object)->cell;
    return as<Cell>(Py_NewRef(cell && is_cell(cell) ? cell : object_of(runtime->closed_cell)));
}

inline void set_cell(PyObject *object, Cell *cell) {
    PyObject *before;
    {
        const Exclusive guard(object);
        before = as<Object>(object)->cell;
        as<Object>(object)->cell = Py_NewRef(object_of(cell));
    }
    Py_XDECREF(before);
}

}  // namespace bindweed
