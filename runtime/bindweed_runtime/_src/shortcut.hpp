// Shortcut: a generated function that only sends its arguments, calls cffi and receives the result,
// done without the interpreter. Anything unusual, and every error, is left to the function itself.
#pragma once

#include <utility>

#include "converter.hpp"
#include "functions.hpp"

constexpr Py_ssize_t most_words = 16;

// What `_shortcuts.route_of` found. Its objects last as long as their package.
struct Route {
    PyObject *call;
    PyObject *result;
    bool constructs;                  // the first argument is the new object, and is not sent
    std::vector<PyObject *> senders;  // None for `self`
    std::vector<PyObject *> defaults;
    std::vector<Py_ssize_t> kept;  // among what is sent
};

struct Shortcut {
    PyObject_HEAD
    Vectorcall vectorcall;
    PyObject *function;
    Route *route;
    bool traced;
};

inline PyObject *route_of, *finish_failed;  // from _shortcuts.py

inline PyObject *set_up_shortcuts(PyObject *, PyObject *arguments) {
    if (!PyArg_ParseTuple(arguments, "OO", &route_of, &finish_failed)) return nullptr;
    Py_INCREF(arguments);
    Py_RETURN_NONE;
}

inline std::vector<PyObject *> items_of(PyObject *tuple) {
    std::vector<PyObject *> items;
    for (Py_ssize_t i = 0; i < Py_SIZE(tuple); ++i) items.push_back(PyTuple_GetItem(tuple, i));
    return items;
}

inline bool trace(Shortcut *self) {
    Ref found(PyObject_CallFunctionObjArgs(route_of, self->function, nullptr));
    if (!found) return false;
    if (std::exchange(self->traced, true) || found == Py_None) return true;
    const std::vector<PyObject *> parts = items_of(found.release());
    Route route{parts[0], parts[1], parts[2] == Py_True, items_of(parts[3]), items_of(parts[4])};
    for (PyObject *index : items_of(parts[5])) route.kept.push_back(PyLong_AsSsize_t(index));
    if (route.senders.size() <= most_words) self->route = new Route(std::move(route));
    return true;
}

// The encoded arguments of one call. Holding them keeps a closed object alive until it returns.
struct Sent {
    PyObject *items[most_words];
    Py_ssize_t count = 0;

    ~Sent() {
        while (count) Py_DECREF(items[--count]);
    }

    // False, mostly with no error, where the function must decide.
    bool add(PyObject *sender, PyObject *value) {
        PyObject *item = nullptr;
        if (sender != Py_None) item = encode_natively(as<Converter>(sender), value);
        else if (is_object(value) && cell_of(value)->box)
            item = Py_NewRef(object_of(cell_of(value)));
        if (item) items[count++] = item;
        return item;
    }

    // cffi would find the same number, by a longer way.
    PyObject *number(Py_ssize_t index) const {
        PyObject *item = items[index];
        if (is_cell(item)) return cell_address(item);
        return Py_TYPE(item) == wire_type ? wire_address(item) : Py_NewRef(item);
    }
};

// cffi's own function, which releases the GIL. It takes no argument, one, or a tuple of them.
inline PyObject *call_cffi(PyObject *call, const Sent &sent) {
    const Ref argument(sent.count > 1 ? PyTuple_New(sent.count)
                       : sent.count   ? sent.number(0)
                                      : nullptr);
    if (sent.count && !argument) return nullptr;
    for (Py_ssize_t i = 0; sent.count > 1 && i < sent.count; ++i) {
        PyObject *number = sent.number(i);
        if (!number) return nullptr;
        PyTuple_SetItem(argument, i, number);
    }
    return PyCFunction_GetFunction(call)(PyCFunction_GetSelf(call), argument);
}

inline PyObject *follow(Shortcut *self, PyObject *const *arguments, Py_ssize_t count) {
    if (!self->traced && !trace(self)) return nullptr;
    const auto in_python = [&] {
        return call_as_tuple(PyObject_Call, self->function, arguments, count);
    };
    if (!self->route) return in_python();
    const Route &route = *self->route;
    const Py_ssize_t all = route.constructs + route.senders.size();
    const Py_ssize_t required = all - route.defaults.size();
    if (count < required || count > all) return in_python();
    if (route.constructs && !is_object(arguments[0])) return in_python();

    Sent sent;
    for (Py_ssize_t i = route.constructs; i < all; ++i) {
        PyObject *value = i < count ? arguments[i] : route.defaults[i - required];
        if (sent.add(route.senders[sent.count], value)) continue;
        return PyErr_Occurred() ? nullptr : in_python();
    }
    const Ref number(call_cffi(route.call, sent));
    if (!number) return nullptr;
    const word value = word_in(number);
    if (value == bindweed::failed) {
        const Ref given(tuple_of(arguments, count));
        return given ? PyObject_CallFunction(finish_failed, "OO", self->function, given.get())
                     : nullptr;
    }
    PyObject *kept[most_words];
    Py_ssize_t kept_count = 0;
    for (Py_ssize_t index : route.kept) kept[kept_count++] = sent.items[index];
    if (!route.constructs) return decode_word(route.result, number, value, kept, kept_count);
    const Ref cell(adopt_box(route.result, arguments[0], value, kept, kept_count));
    return cell ? Py_NewRef(Py_None) : nullptr;
}

inline PyObject *shortcut_call(PyObject *self, PyObject *const *arguments, std::size_t flags,
                               PyObject *names) {
    if (!names) return follow(as<Shortcut>(self), arguments, count_in(flags));
    return call_as_tuple(PyObject_Call, as<Shortcut>(self)->function, arguments, count_in(flags),
                         names);
}

inline PyObject *shortcut_tuple_call(PyObject *self, PyObject *arguments, PyObject *keywords) {
    return PyObject_Call(as<Shortcut>(self)->function, arguments, keywords);
}

// It lasts as long as its module, so it has no destructor of its own.
inline PyObject *shortcut(PyObject *, PyObject *function) {
    Shortcut *self = allocate<Shortcut>(shortcut_type);
    if (!self) return nullptr;
    self->vectorcall = shortcut_call;
    self->function = Py_NewRef(function);
    return Py_NewRef(object_of(self));
}

// For help() and inspect, its name, docstring and the rest are the function's.
inline PyObject *shortcut_attribute(PyObject *self, PyObject *name) {
    const auto is = [&](const char *text) {
        return PyUnicode_CompareWithASCIIString(name, text) == 0;
    };
    if (!is("__doc__") && !is("__module__")) {
        PyObject *own = PyObject_GenericGetAttr(self, name);
        if (own || !PyErr_ExceptionMatches(PyExc_AttributeError)) return own;
        PyErr_Clear();
    }
    return PyObject_GetAttr(as<Shortcut>(self)->function, name);
}

inline PyObject *shortcut_doc(PyObject *self, void *) {
    return PyObject_GetAttrString(as<Shortcut>(self)->function, "__doc__");
}

inline PyObject *shortcut_repr(PyObject *self) {
    return PyObject_Repr(as<Shortcut>(self)->function);
}

inline PyMethodDef shortcut_methods[] = {{"__reduce__", qualified_name, METH_NOARGS}, {}};
inline PyGetSetDef shortcut_properties[] = {{"__doc__", shortcut_doc}, {}};  // pydoc looks here
inline PyMemberDef shortcut_members[] = {
    {"__wrapped__", T_OBJECT, offsetof(Shortcut, function), READONLY},
    {"__vectorcalloffset__", T_PYSSIZET, offsetof(Shortcut, vectorcall), READONLY},
    {},
};
inline PyType_Slot shortcut_slots[] = {
    {Py_tp_call, slot(shortcut_tuple_call)},    {Py_tp_descr_get, slot(bind_method)},
    {Py_tp_getattro, slot(shortcut_attribute)}, {Py_tp_repr, slot(shortcut_repr)},
    {Py_tp_methods, shortcut_methods},          {Py_tp_members, shortcut_members},
    {Py_tp_getset, shortcut_properties},        {},
};
inline PyType_Spec shortcut_spec{"bindweed_runtime._native.Shortcut", sizeof(Shortcut), 0,
                                 function_flags, shortcut_slots};
