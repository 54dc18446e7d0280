// Span: a range of bytes, with what keeps them alive.
#pragma once

#include "common.hpp"

inline PyObject *new_span(Buffer buffer, PyObject *owner) {
    Span *span = allocate<Span>(runtime->span_type);
    if (span) span->buffer = buffer, span->owner = Py_NewRef(owner);
    return object_of(span);
}

inline PyObject *export_buffer(PyObject *exporter, int flags) {
    Owned self(new_span({}, Py_None));
    Span *span = as<Span>(self.get());
    if (!span || PyObject_GetBuffer(exporter, &span->view, flags) < 0) return nullptr;
    span->buffer = {span->view.buf, std::size_t(span->view.len), span->view.readonly};
    return self.release();
}

inline PyObject *span_new(PyTypeObject *, PyObject *arguments, PyObject *) {
    Buffer buffer{};
    int readonly;
    PyObject *owner, *hidden = nullptr;
    if (!PyArg_ParseTuple(arguments, "KnpO|O", &buffer.data, &buffer.bytes, &readonly, &owner,
                          &hidden))
        return nullptr;
    buffer.readonly = readonly;
    PyObject *self = new_span(buffer, owner);
    if (self) as<Span>(self)->hidden = Py_XNewRef(hidden);
    return self;
}

inline void span_dealloc(PyObject *self) {
    PyObject_GC_UnTrack(self);
    PyBuffer_Release(&as<Span>(self)->view);
    if (as<Span>(self)->block) as<Span>(self)->free_block(as<Span>(self));
    Py_XDECREF(as<Span>(self)->owner);
    Py_XDECREF(as<Span>(self)->hidden);
    free_instance(self);
}

inline int span_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(as<Span>(self)->owner);
    return 0;
}

inline int span_get_buffer(PyObject *self, Py_buffer *view, int flags) {
    const Buffer &buffer = as<Span>(self)->buffer;
    if (buffer.bytes == Buffer::unknown)
        return raise(PyExc_BufferError, "the size of this memory is unknown"), -1;
    return PyBuffer_FillInfo(view, self, buffer.data, buffer.bytes, buffer.readonly, flags);
}

inline PyMemberDef span_members[] = {
    {"address", T_ULONGLONG, offsetof(Span, buffer.data), READONLY},
    {"nbytes", T_PYSSIZET, offsetof(Span, buffer.bytes), READONLY},
    {"readonly", T_BOOL, offsetof(Span, buffer.readonly), READONLY},
    {"owner", T_OBJECT, offsetof(Span, owner), READONLY},
    {"exporter", T_OBJECT, offsetof(Span, view.obj), READONLY},
    {},
};
inline PyType_Slot span_slots[] = {
    {Py_tp_new, slot(span_new)},           {Py_tp_dealloc, slot(span_dealloc)},
    {Py_tp_traverse, slot(span_traverse)}, {Py_bf_getbuffer, slot(span_get_buffer)},
    {Py_tp_members, span_members},         {},
};
inline PyType_Spec span_spec{"bindweed_runtime._native.Span", sizeof(Span), 0, collected,
                             span_slots};
