// Cell: how one is made and destroyed, and what Python may ask of it.
#pragma once

#include "links.hpp"

inline Cell *first_cell;

// The memory of the last that went, as temporaries come and go in turn. Without the GIL, another
// thread may still be reading its reference count, which only Python's own allocator allows for.
inline Cell *spare_cell;
#ifdef Py_GIL_DISABLED
constexpr bool keeps_spare_cell = false;
#else
constexpr bool keeps_spare_cell = true;
#endif

// A destructor that may wait for a callback on another thread must not hold the GIL.
inline void destroy_box(Box *box) {
    if (!runtime->callbacks_exist || !box->owned) return box->destroy(box);
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyThreadState *thread = PyEval_SaveThread();
    box->destroy(box);
    PyEval_RestoreThread(thread);
    PyErr_Restore(type, value, traceback);
}

inline Cell *new_cell(Box *box, PyObject *cls) {
    const RuntimeLock guard;
    Cell *cell = spare_cell ? as<Cell>(PyObject_Init(object_of(std::exchange(spare_cell, nullptr)),
                                                     runtime->cell_type))
                            : PyObject_GC_New(Cell, runtime->cell_type);
    if (!cell) return destroy_box(box), nullptr;
    cell->box = box, cell->cls = Py_NewRef(cls);
    cell->links = nullptr, cell->root = cell->previous = nullptr, cell->keepers = 0;
    cell->is_tracked = false;
    box->cell = cell;
    if (box->overridden) track(cell);
    if ((cell->next = first_cell)) first_cell->previous = cell;
    return first_cell = cell;
}

inline Cell *new_anchor() {
    Box *box = new Box;
    box->object = box;
    box->destroy = [](Box *self) { delete self; };
    return new_cell(box, Py_None);
}

// The object goes first, then what it needed: in a loop, as a chain may be of any length.
inline void empty_cell(Cell *cell) {
    if (!cell->box) return;
    const RuntimeLock guard;
    (cell->previous ? cell->previous->next : first_cell) = cell->next;
    if (cell->next) cell->next->previous = cell->previous;
    Box *box = cell->box;
    PyObject *wrapper = box->overridden ? static_cast<PyObject *>(box->wrapper) : nullptr;
    cell->box = nullptr;
    cell->root = nullptr;
    box->wrapper = nullptr;
    destroy_box(box);
    Py_XDECREF(wrapper);
    if (!cell->links) return;

    static thread_local std::vector<PyObject *> *pending;
    std::vector<PyObject *> own;
    const bool outermost = !pending;
    if (outermost) pending = &own;
    for_each_link(cell, [](PyObject *link) { pending->push_back(link); });
    delete cell->links;
    cell->links = nullptr;
    if (!outermost) return;
    while (!own.empty()) {
        PyObject *link = own.back();
        own.pop_back();
        unlink(link);
    }
    pending = nullptr;
}

inline void cell_dealloc(PyObject *self) {
    Cell *const cell = as<Cell>(self);
    if (cell->is_tracked) PyObject_GC_UnTrack(self);
    empty_cell(cell);
    Py_XDECREF(cell->cls);
    if (spare_cell || !keeps_spare_cell) return free_instance(self);
    spare_cell = cell;
    Py_DECREF(object_of(runtime->cell_type));
}

inline int cell_traverse(PyObject *self, visitproc visit, void *arg) {
    const Cell *cell = as<Cell>(self);
    int status = 0;
    for_each_link(cell, [&](PyObject *link) { status = status ? status : visit(link, arg); });
    if (cell->box && cell->box->overridden) Py_VISIT(static_cast<PyObject *>(cell->box->wrapper));
    return status;
}

// Any other cycle is broken at a Python object, which leaves the order of destruction intact.
inline int cell_clear(PyObject *self) {
    std::set<PyObject *> seen;
    std::vector<PyObject *> queue{self};
    const auto reach = [&](PyObject *link) {
        if (seen.insert(link).second) queue.push_back(link);
    };
    while (!queue.empty() && !seen.count(self)) {
        PyObject *next = queue.back();
        queue.pop_back();
        if (is_cell(next)) for_each_link(as<Cell>(next), reach);
        if (Py_TYPE(next) == runtime->span_type) reach(as<Span>(next)->owner);
        for_each_item(next, reach);
    }
    if (seen.count(self)) empty_cell(as<Cell>(self));
    return 0;
}

inline PyObject *cell_keep(PyObject *self, PyObject *thing) {
    keep(as<Cell>(self), thing);
    Py_RETURN_NONE;
}

inline PyObject *cell_hold(PyObject *self, PyObject *arguments) {
    const char *name;
    PyObject *thing;
    if (!PyArg_ParseTuple(arguments, "sO", &name, &thing)) return nullptr;
    if (!as<Cell>(self)->box) return raise(PyExc_ValueError, "the object is closed");
    hold(as<Cell>(self), name, thing, runtime->clock);
    Py_RETURN_NONE;
}

inline PyObject *cell_held(PyObject *self, PyObject *name) {
    const char *text = PyUnicode_AsUTF8AndSize(name, nullptr);
    const Owned all(text ? held(as<Cell>(self), text) : nullptr);
    if (!all) return nullptr;
    return Py_SIZE(all.get()) ? PySequence_GetItem(all.get(), -1) : Py_NewRef(Py_None);
}

inline PyObject *cell_needs(PyObject *self, PyObject *with_held) {
    return needs(self, with_held == Py_True);
}

inline PyObject *cell_share_state(PyObject *self, PyObject *other) {
    const RuntimeLock guard;
    Box *box = as<Cell>(self)->box, *source = is_cell(other) ? as<Cell>(other)->box : nullptr;
    if (box && source && box->identity == source->identity) box->state = source->state;
    Py_RETURN_NONE;
}

template <PyObject *(*Read)(const Box &)> PyObject *box_property(PyObject *self, void *) {
    static const Box closed;
    return Read(as<Cell>(self)->box ? *as<Cell>(self)->box : closed);
}
inline PyObject *read_object(const Box &box) {
    return PyLong_FromVoidPtr(box.expired() ? nullptr : box.object);
}
inline PyObject *read_identity(const Box &box) { return PyLong_FromLongLong(box.identity); }
inline PyObject *read_readonly(const Box &box) { return PyBool_FromLong(box.readonly); }
inline PyObject *read_in_container(const Box &box) { return PyBool_FromLong(box.in_container); }

inline PyObject *owned_classes(PyObject *, PyObject *) {
    Owned classes(PyList_New(0));
    const RuntimeLock guard;
    for (Cell *cell = first_cell; classes && cell; cell = cell->next)
        if (!is_borrowed(cell->box) && PyList_Append(classes.get(), cell->cls) < 0) return nullptr;
    return classes.release();
}

inline PyMethodDef cell_methods[] = {
    {"keep", cell_keep, METH_O},
    {"hold", cell_hold, METH_VARARGS},
    {"held", cell_held, METH_O},
    {"needs", cell_needs, METH_O},
    {"share_state", cell_share_state, METH_O},
    {},
};
inline PyGetSetDef cell_properties[] = {
    {"object", box_property<read_object>},
    {"identity", box_property<read_identity>},
    {"readonly", box_property<read_readonly>},
    {"in_container", box_property<read_in_container>},
    {},
};
inline PyMemberDef cell_members[] = {{"cls", T_OBJECT, offsetof(Cell, cls), READONLY}, {}};
inline PyType_Slot cell_slots[] = {
    {Py_tp_dealloc, slot(cell_dealloc)},
    {Py_tp_traverse, slot(cell_traverse)},
    {Py_tp_clear, slot(cell_clear)},
    {Py_tp_methods, cell_methods},
    {Py_tp_getset, cell_properties},
    {Py_tp_members, cell_members},
    {},
};
inline PyType_Spec cell_spec{"bindweed_runtime._native.Cell", sizeof(Cell), 0, internal,
                             cell_slots};
