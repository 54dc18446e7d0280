// Wire: an argument that is more than one word, with the objects that those words point into.
#pragma once

#include <cstring>

#include "common.hpp"

constexpr Py_ssize_t inline_words = 18, inline_refs = 8;  // more take an allocation

struct Wire {
    PyObject_HEAD
    word *words;
    PyObject **refs;
    Py_ssize_t ref_count;
    PyObject *hidden;  // kept from the collector, as C++ may call it while a cycle is torn down
    Py_buffer *view;
    bool is_span;  // the words are a bindweed::Buffer, then this object
    bool tagged;   // sets the low bit of its address, which tells the shim that it is no Box
    word few_words[inline_words];
    PyObject *few_refs[inline_refs];
};

inline Wire *new_wire(Py_ssize_t words, Py_ssize_t refs) {
    Wire *wire = allocate<Wire>(wire_type);
    if (!wire) return nullptr;
    wire->words = words <= inline_words ? wire->few_words : PyMem_New(word, words);
    wire->refs = refs <= inline_refs ? wire->few_refs : PyMem_New(PyObject *, refs);
    if (wire->words && wire->refs) return wire;
    Py_DECREF(wire);
    return as<Wire>(PyErr_NoMemory());
}

inline void wire_dealloc(PyObject *self) {
    Wire *wire = as<Wire>(self);
    PyObject_GC_UnTrack(self);
    if (wire->view) PyBuffer_Release(wire->view);
    delete wire->view;
    for (Py_ssize_t i = 0; i < wire->ref_count; ++i) Py_DECREF(wire->refs[i]);
    Py_XDECREF(wire->hidden);
    if (wire->words != wire->few_words) PyMem_Free(wire->words);
    if (wire->refs != wire->few_refs) PyMem_Free(wire->refs);
    free_instance(self);
}

inline int wire_traverse(PyObject *self, visitproc visit, void *arg) {
    for (Py_ssize_t i = 0; i < as<Wire>(self)->ref_count; ++i) Py_VISIT(as<Wire>(self)->refs[i]);
    return 0;
}

inline PyObject *wire_address(PyObject *self) {
    return PyLong_FromLongLong(word_of(as<Wire>(self)->words) | as<Wire>(self)->tagged);
}

inline Wire *new_span(word address, word bytes, bool readonly) {
    Wire *wire = new_wire(4, 1);
    if (!wire) return nullptr;
    const word words[] = {address, bytes, readonly, word_of(wire)};
    std::memcpy(wire->words, words, sizeof words);
    wire->is_span = true;
    return wire;
}

inline PyObject *span(PyObject *, PyObject *arguments) {
    unsigned long long address;
    word bytes;
    int readonly;
    PyObject *owner, *hidden = nullptr;
    if (!PyArg_ParseTuple(arguments, "KLpO|O", &address, &bytes, &readonly, &owner, &hidden)) {
        return nullptr;
    }
    Wire *wire = new_span(static_cast<word>(address), bytes, readonly);
    if (!wire) return nullptr;
    wire->refs[wire->ref_count++] = Py_NewRef(owner);
    wire->hidden = Py_XNewRef(hidden);
    return object_of(wire);
}

// No format is asked for, so that types which the buffer protocol cannot name (bf16) work.
inline PyObject *export_buffer(PyObject *, PyObject *object) {
    auto view = std::make_unique<Py_buffer>();
    if (PyObject_GetBuffer(object, view.get(), PyBUF_ND) < 0) return nullptr;
    Wire *wire = new_span(word_of(view->buf), view->len, view->readonly);
    if (wire) wire->view = view.release();
    else PyBuffer_Release(view.get());
    return object_of(wire);
}

inline bool word_from(PyObject *encoded, word &result) {
    const Ref number(PyNumber_Long(encoded));
    if (number) result = PyLong_AsLongLong(number);
    return !PyErr_Occurred();
}

// pack(items, count=len(items)) gives the count and then each item's word.
inline PyObject *pack(PyObject *, PyObject *arguments) {
    PyObject *given;
    Py_ssize_t count = -1;
    if (!PyArg_ParseTuple(arguments, "O|n", &given, &count)) return nullptr;
    const Ref items(PySequence_Tuple(given));
    if (!items) return nullptr;
    const Py_ssize_t size = PyTuple_Size(items);
    Ref result(object_of(new_wire(1 + size, size)));
    if (!result) return nullptr;
    Wire *wire = as<Wire>(result);
    wire->words[0] = count < 0 ? size : count;
    for (Py_ssize_t i = 0; i < size; ++i) {
        PyObject *item = PyTuple_GetItem(items, i);
        if (!word_from(item, wire->words[1 + i])) return nullptr;
        if (!PyLong_Check(item)) wire->refs[wire->ref_count++] = Py_NewRef(item);
    }
    return result.release();
}

// Reads and frees what the shim packed.
inline PyObject *list_of(word *words) {
    if (!words) return raise(PyExc_ValueError, "nothing to unpack");
    Ref list(PyList_New(words[0]));
    bool complete = list;
    for (word i = 0; complete && i < words[0]; ++i) {
        PyObject *item = PyLong_FromLongLong(words[1 + i]);
        complete = item && PyList_SetItem(list, i, item) == 0;
    }
    std::free(words);
    return complete ? list.release() : nullptr;
}

inline PyObject *unpack(PyObject *, PyObject *address) {
    return list_of(static_cast<word *>(PyLong_AsVoidPtr(address)));
}

inline PyObject *unpack_bytes(PyObject *, PyObject *address) {
    word *words = static_cast<word *>(PyLong_AsVoidPtr(address));
    if (!words) return raise(PyExc_ValueError, "nothing to unpack");
    PyObject *bytes = PyBytes_FromStringAndSize(reinterpret_cast<char *>(words + 1), words[0]);
    std::free(words);
    return bytes;
}

inline int wire_get_buffer(PyObject *self, Py_buffer *view, int flags) {
    const Wire *wire = as<Wire>(self);
    if (!wire->is_span || wire->words[1] < 0) {
        return raise(PyExc_BufferError, "the size of this memory is unknown"), -1;
    }
    void *data = reinterpret_cast<void *>(wire->words[0]);
    return PyBuffer_FillInfo(view, self, data, wire->words[1], wire->words[2], flags);
}

inline PyObject *wire_refs(PyObject *self, void *) {
    return tuple_of(as<Wire>(self)->refs, as<Wire>(self)->ref_count);
}

inline PyGetSetDef wire_properties[] = {{"refs", wire_refs}, {}};
inline PyMemberDef wire_members[] = {
    {"tagged", T_BOOL, offsetof(Wire, tagged)},
    {"is_span", T_BOOL, offsetof(Wire, is_span), READONLY},
    {"address", T_ULONGLONG, offsetof(Wire, few_words[0]), READONLY},
    {"nbytes", T_LONGLONG, offsetof(Wire, few_words[1]), READONLY},
    {"readonly", T_BOOL, offsetof(Wire, few_words[2]), READONLY},
    {},
};
inline PyType_Slot wire_slots[] = {
    {Py_tp_dealloc, slot(wire_dealloc)},
    {Py_tp_traverse, slot(wire_traverse)},
    {Py_nb_int, slot(wire_address)},
    {Py_bf_getbuffer, slot(wire_get_buffer)},
    {Py_tp_getset, wire_properties},
    {Py_tp_members, wire_members},
    {},
};
inline PyType_Spec wire_spec{"bindweed_runtime._native.Wire", sizeof(Wire), 0, internal,
                             wire_slots};
