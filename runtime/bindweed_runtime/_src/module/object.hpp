// Object: the base of every bound class.
#pragma once

#include "cell.hpp"

inline PyObject *on_new_object;  // set while any Scope is open

inline PyObject *new_object(PyObject *cls, Cell *cell) {
    Owned self(PyType_GenericAlloc(as<PyTypeObject>(cls), 0));
    if (!self) return nullptr;
    as<Object>(self.get())->cell = Py_NewRef(object_of(cell));
    if (PyObject *hook = on_new_object)
        if (!Owned(PyObject_CallFunctionObjArgs(hook, self.get(), nullptr))) return nullptr;
    return self.release();
}

inline PyObject *object_new(PyObject *cls, PyObject *, PyObject *) {
    return new_object(cls, runtime->closed_cell);
}

inline int object_clear(PyObject *self) { return set_cell(self, runtime->closed_cell), 0; }

inline int object_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(as<Object>(self)->cell);
    Py_VISIT(Py_TYPE(self));
    return 0;
}

inline void object_dealloc(PyObject *self) {
    PyObject_GC_UnTrack(self);
    if (as<Object>(self)->weak_references) PyObject_ClearWeakRefs(self);
    Py_CLEAR(as<Object>(self)->cell);
    free_instance(self);
}

inline PyObject *object_close(PyObject *self, PyObject *) {
    object_clear(self);
    Py_RETURN_NONE;
}

inline PyObject *object_enter(PyObject *self, PyObject *) {
    const Owned cell(object_of(cell_of(self)));
    if (as<Cell>(cell.get())->box) return Py_NewRef(self);
    return raise(PyExc_ValueError, "the object is closed");
}

inline const Box *box_in(const Owned &cell) {
    const Box *box = as<Cell>(cell.get())->box;
    return box && !box->expired() ? box : nullptr;
}

// The first stays, as the object may be closed while it is a key.
inline Py_hash_t object_hash(PyObject *self) {
    Py_hash_t &hash = as<Object>(self)->last_hash;
    if (hash) return hash;
    const Owned cell(object_of(cell_of(self)));
    const Box *box = box_in(cell);
    return hash = std::uintptr_t(box ? box->object : self) >> 4 | Py_hash_t{1} << 60;
}

// A struct has the address of its first field, so one class must also derive from the other.
inline PyObject *object_compare(PyObject *self, PyObject *other, int operation) {
    if (operation != Py_EQ || !is_object(other) || self == other) {
        void *const plain = PyType_GetSlot(&PyBaseObject_Type, Py_tp_richcompare);
        return reinterpret_cast<richcmpfunc>(plain)(self, other, operation);
    }
    const Owned cells[] = {Owned(object_of(cell_of(self))), Owned(object_of(cell_of(other)))};
    const Box *a = box_in(cells[0]), *b = box_in(cells[1]);
    if (a && b && a->object == b->object
        && (a->as(b->type->tag) == b->object || b->as(a->type->tag) == a->object))
        Py_RETURN_TRUE;
    Py_RETURN_NOTIMPLEMENTED;
}

// The hook is always one function, which is never freed, so that no thread need lock to call it.
inline PyObject *watch_new_objects(PyObject *, PyObject *hook) {
    on_new_object = hook == Py_None ? nullptr : Py_NewRef(hook);
    Py_RETURN_NONE;
}

inline PyMethodDef object_methods[] = {
    {"close", object_close, METH_NOARGS,
     "close($self, /)\n--\n\nFree the object, as soon as no other needs it. Safe to repeat."},
    {"__enter__", object_enter, METH_NOARGS},
    {"__exit__", object_close, METH_VARARGS},
    {},
};
inline PyMemberDef object_members[] = {
    {"_cell", T_OBJECT_EX, offsetof(Object, cell)},
    {"_last_hash", T_PYSSIZET, offsetof(Object, last_hash)},
    {"__weaklistoffset__", T_PYSSIZET, offsetof(Object, weak_references), READONLY},
    {},
};
inline PyType_Slot object_slots[] = {
    {Py_tp_new, slot(object_new)},
    {Py_tp_dealloc, slot(object_dealloc)},
    {Py_tp_traverse, slot(object_traverse)},
    {Py_tp_clear, slot(object_clear)},
    {Py_tp_hash, slot(object_hash)},
    {Py_tp_richcompare, slot(object_compare)},
    {Py_tp_methods, object_methods},
    {Py_tp_members, object_members},
    {},
};
inline PyType_Spec object_spec{"bindweed_runtime._native.Object", sizeof(Object), 0,
                               collected | Py_TPFLAGS_BASETYPE, object_slots};
