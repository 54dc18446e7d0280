// Object: the base of every bound class.
#pragma once

#include "cell.hpp"

struct Object {
    PyObject_HEAD
    PyObject *cell;
    PyObject *weak_references;
    Py_hash_t last_hash;  // so that a closed object can still be found in a dict
};

inline PyObject *on_new_object;  // set while any Scope is open

inline bool is_object(PyObject *thing) { return PyObject_TypeCheck(thing, object_type); }

inline Cell *cell_of(PyObject *object) {
    PyObject *cell = as<Object>(object)->cell;
    return cell && is_cell(cell) ? as<Cell>(cell) : closed_cell;
}

inline void set_cell(PyObject *object, Cell *cell) {
    const Ref before(as<Object>(object)->cell);
    as<Object>(object)->cell = Py_NewRef(object_of(cell));
}

inline PyObject *new_object(PyTypeObject *type, Cell *cell) {
    Ref self(PyType_GenericAlloc(type, 0));
    if (!self) return nullptr;
    set_cell(self, cell);
    if (on_new_object) {
        const Ref hook(Py_NewRef(on_new_object));
        if (!Ref(PyObject_CallFunctionObjArgs(hook, self.get(), nullptr))) return nullptr;
    }
    return self.release();
}

inline PyObject *object_new(PyTypeObject *type, PyObject *, PyObject *) {
    return new_object(type, closed_cell);
}

inline int object_clear(PyObject *self) { return set_cell(self, closed_cell), 0; }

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
    return cell_of(self)->box ? Py_NewRef(self) : raise_closed();
}

inline PyObject *watch_new_objects(PyObject *, PyObject *hook) {
    const Ref before(on_new_object);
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
    {Py_tp_methods, object_methods},
    {Py_tp_members, object_members},
    {},
};
inline PyType_Spec object_spec{"bindweed_runtime._native.Object", sizeof(Object), 0,
                               collected | Py_TPFLAGS_BASETYPE, object_slots};
