// Cell: the owner of one Box. A C++ object lives as long as its cell, which the Python object,
// each call in flight and each object that needs it refer to. So `close()` only drops a reference.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "wire.hpp"

// Not a list and a dict, which the collector would empty before the C++ object is destroyed.
struct Links {
    std::set<PyObject *> kept;                            // for good
    std::map<std::string, PyObject *, std::less<>> held;  // until another takes the name
};

struct Cell {
    PyObject_HEAD
    Box *box;
    PyObject *address;  // of the box, as an int, once it has been asked for
    PyObject *cls;
    Links *links;
    Cell *root;  // among what it keeps; null unless it is borrowed
    Py_ssize_t keepers;     // how many cells link to it
    Cell *previous, *next;  // among all that have a box, for `live_objects`
};

inline Cell *first_cell, *closed_cell;
inline bool callbacks_exist;

inline bool is_cell(PyObject *object) { return Py_TYPE(object) == cell_type; }
inline bool is_borrowed(const Box *box) { return box && !box->owned && !box->shared; }

// A destructor that may wait for a callback on another thread must not hold the GIL.
inline void destroy_box(Box *box) {
    if (!callbacks_exist || !box->owned) return box->destroy(box);
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyThreadState *thread = PyEval_SaveThread();
    box->destroy(box);
    PyEval_RestoreThread(thread);
    PyErr_Restore(type, value, traceback);
}

// Takes the box, even when it fails.
inline Cell *new_cell(Box *box, PyObject *cls) {
    Cell *cell = allocate<Cell>(cell_type);
    if (!cell) return destroy_box(box), nullptr;
    cell->box = box;
    cell->cls = Py_NewRef(cls);
    box->cell = cell;
    if ((cell->next = first_cell)) first_cell->previous = cell;
    return first_cell = cell;
}

inline Links &links_of(Cell *cell) {
    return *(cell->links ? cell->links : cell->links = new Links);
}

template <class Visit> void for_each_link(const Cell *cell, Visit visit, bool held = true) {
    if (!cell->links) return;
    for (PyObject *kept : cell->links->kept) visit(kept);
    if (!held) return;
    for (const auto &entry : cell->links->held) visit(entry.second);
}

inline PyObject *linked(PyObject *thing) {
    if (is_cell(thing)) ++as<Cell>(thing)->keepers;
    return Py_NewRef(thing);
}

inline void unlink(PyObject *thing) {
    if (is_cell(thing)) --as<Cell>(thing)->keepers;
    Py_DECREF(thing);
}

// A list or dict argument stands for the objects and buffers in it, and a number for nothing.
inline void keep(Cell *cell, PyObject *thing) {
    if (thing == object_of(cell) || thing == Py_None || PyLong_Check(thing) || !cell->box) return;
    if (Py_TYPE(thing) == wire_type && !as<Wire>(thing)->is_span) {
        const Wire *wire = as<Wire>(thing);
        for (Py_ssize_t i = 0; i < wire->ref_count; ++i) keep(cell, wire->refs[i]);
    } else if (links_of(cell).kept.insert(thing).second) {
        linked(thing);
    }
}

// A borrowed object depends on its owner's root, so a walk along a tree builds no chain.
inline void borrow_from(Cell *cell, PyObject *owner) {
    if (!is_cell(owner) || !as<Cell>(owner)->box) return keep(cell, owner);
    Cell *root = as<Cell>(owner)->root ? as<Cell>(owner)->root : as<Cell>(owner);
    if (root == as<Cell>(owner)) keep(cell, owner);
    else for_each_link(as<Cell>(owner), [&](PyObject *link) { keep(cell, link); });
    if (cell->root || !root->box) return;
    cell->root = root;
    cell->box->root = root->box;
    cell->box->epoch = as<Cell>(owner)->box->epoch.load();
}

// The object goes first, then what it needed: in a loop, as a chain may be of any length.
inline void empty_cell(Cell *cell) {
    if (!cell->box) return;
    (cell->previous ? cell->previous->next : first_cell) = cell->next;
    if (cell->next) cell->next->previous = cell->previous;
    Box *box = cell->box;
    PyObject *wrapper = box->overridden ? static_cast<PyObject *>(box->wrapper) : nullptr;
    cell->box = nullptr;
    cell->root = nullptr;
    box->wrapper = nullptr;
    Py_CLEAR(cell->address);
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
    PyObject_GC_UnTrack(self);
    empty_cell(as<Cell>(self));
    Py_XDECREF(as<Cell>(self)->cls);
    free_instance(self);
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
        if (Py_TYPE(next) != wire_type) continue;
        for (Py_ssize_t i = 0; i < as<Wire>(next)->ref_count; ++i) reach(as<Wire>(next)->refs[i]);
    }
    if (seen.count(self)) empty_cell(as<Cell>(self));
    return 0;
}

inline PyObject *raise_closed() { return raise(PyExc_ValueError, "the object is closed"); }

inline PyObject *cell_address(PyObject *self) {
    Cell *cell = as<Cell>(self);
    if (!cell->box) return raise_closed();
    if (!cell->address) cell->address = PyLong_FromVoidPtr(cell->box);
    return Py_XNewRef(cell->address);
}

// What a borrowed object must keep, its root keeps: the borrower may go first.
inline Cell *anchor(PyObject *self) {
    return as<Cell>(self)->root ? as<Cell>(self)->root : as<Cell>(self);
}

inline std::string slot_name(PyObject *self, const char *name) {
    const Cell *cell = as<Cell>(self);
    return cell->root ? std::string(name) + '@' + std::to_string(word_of(cell->box->object)) : name;
}

inline PyObject *cell_keep(PyObject *self, PyObject *const *things, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; ++i) keep(anchor(self), things[i]);
    Py_RETURN_NONE;
}

inline PyObject *cell_hold(PyObject *self, PyObject *arguments) {
    const char *name;
    PyObject *thing;
    if (!PyArg_ParseTuple(arguments, "sO", &name, &thing)) return nullptr;
    if (!anchor(self)->box) return raise_closed();
    PyObject *&held = links_of(anchor(self)).held[slot_name(self, name)];
    PyObject *before = held;
    held = linked(PyLong_Check(thing) ? Py_None : thing);
    if (before) unlink(before);
    Py_RETURN_NONE;
}

inline PyObject *cell_held(PyObject *self, PyObject *name) {
    const char *text = PyUnicode_AsUTF8AndSize(name, nullptr);
    if (!text) return nullptr;
    const Links *links = anchor(self)->links;
    if (!links) Py_RETURN_NONE;
    const auto found = links->held.find(slot_name(self, text));
    return Py_NewRef(found == links->held.end() ? Py_None : found->second);
}

// A borrowed object's links are its root's.
inline PyObject *cell_needs(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    // Copied first: making the wire may run the collector, and so any Python code.
    std::vector<PyObject *> links;
    const auto add = [&](PyObject *link) { links.push_back(Py_NewRef(link)); };
    for_each_link(anchor(self), add, count == 0 || arguments[0] == Py_True);
    if (as<Cell>(self)->root) for_each_link(as<Cell>(self), add);
    Wire *wire = new_wire(1, links.size());
    for (PyObject *link : links) {
        if (wire) wire->refs[wire->ref_count++] = link;
        else Py_DECREF(link);
    }
    return object_of(wire);
}

inline PyObject *cell_invalidate(PyObject *self, PyObject *) {
    Cell *cell = as<Cell>(self), *root = anchor(self);
    if (root->box && !cell->box->expired()) cell->box->epoch = ++root->box->epoch;
    Py_RETURN_NONE;
}

inline PyObject *cell_share_state(PyObject *self, PyObject *other) {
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
inline PyObject *read_owned(const Box &box) { return PyBool_FromLong(box.owned); }
inline PyObject *read_readonly(const Box &box) { return PyBool_FromLong(box.readonly); }

inline PyObject *owned_classes(PyObject *, PyObject *) {
    Ref classes(PyList_New(0));
    for (Cell *cell = first_cell; classes && cell; cell = cell->next) {
        if (!is_borrowed(cell->box) && PyList_Append(classes, cell->cls) < 0) return nullptr;
    }
    return classes.release();
}

inline PyMethodDef cell_methods[] = {
    {"keep", method(cell_keep), METH_FASTCALL},
    {"hold", cell_hold, METH_VARARGS},
    {"held", cell_held, METH_O},
    {"needs", method(cell_needs), METH_FASTCALL},
    {"invalidate", cell_invalidate, METH_NOARGS},
    {"share_state", cell_share_state, METH_O},
    {},
};
inline PyGetSetDef cell_properties[] = {
    {"object", box_property<read_object>},
    {"identity", box_property<read_identity>},
    {"owned", box_property<read_owned>},
    {"readonly", box_property<read_readonly>},
    {},
};
inline PyMemberDef cell_members[] = {
    {"cls", T_OBJECT, offsetof(Cell, cls), READONLY},
    {"keepers", T_PYSSIZET, offsetof(Cell, keepers), READONLY},
    {},
};
inline PyType_Slot cell_slots[] = {
    {Py_tp_dealloc, slot(cell_dealloc)}, {Py_tp_traverse, slot(cell_traverse)},
    {Py_tp_clear, slot(cell_clear)},     {Py_nb_int, slot(cell_address)},
    {Py_tp_methods, cell_methods},       {Py_tp_getset, cell_properties},
    {Py_tp_members, cell_members},       {},
};
inline PyType_Spec cell_spec{"bindweed_runtime._native.Cell", sizeof(Cell), 0, internal,
                             cell_slots};
