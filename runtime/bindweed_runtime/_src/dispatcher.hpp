// Dispatcher: an overloaded function. It remembers which overload served which argument types,
// and asks its table (`_overloads.Table`) about any others.
#pragma once

#include "object.hpp"

struct Choice {
    std::vector<word> key;
    PyObject *types;  // keeps the addresses in `key` from being reused
    PyObject *function;
};

struct Dispatcher {
    PyObject_HEAD
    PyObject *table;
    PyObject *dict;
    std::vector<Choice> *choices;
};

constexpr std::size_t most_choices = 32;

inline word key_of(PyObject *value) {
    const bool heap = PyType_GetFlags(Py_TYPE(value)) & Py_TPFLAGS_HAVE_GC;
    const Box *box = heap && PyObject_TypeCheck(value, object_type) ? cell_of(value)->box : nullptr;
    return word_of(Py_TYPE(value)) | (box && box->readonly);
}

inline PyObject *remembered(const Dispatcher *self, PyObject *arguments) {
    word key[32];
    const std::size_t count = Py_SIZE(arguments);
    if (count > std::size(key)) return nullptr;
    for (std::size_t i = 0; i < count; ++i) key[i] = key_of(PyTuple_GetItem(arguments, i));
    for (const Choice &choice : *self->choices) {
        if (std::equal(key, key + count, choice.key.begin(), choice.key.end())) return choice.function;
    }
    return nullptr;
}

inline void remember(Dispatcher *self, PyObject *arguments, PyObject *function) {
    if (self->choices->size() >= most_choices) return;
    std::vector<word> key;
    std::vector<PyObject *> types;
    for (Py_ssize_t i = 0; i < Py_SIZE(arguments); ++i) {
        key.push_back(key_of(PyTuple_GetItem(arguments, i)));
        types.push_back(object_of(Py_TYPE(PyTuple_GetItem(arguments, i))));
    }
    PyObject *kept = tuple_of(types.data(), types.size());
    if (kept) self->choices->push_back({std::move(key), kept, Py_NewRef(function)});
    else PyErr_Clear();
}

// The types fitted but a value did not: the table may have a better error, or another overload.
inline PyObject *choose_again(Dispatcher *self, PyObject *arguments, PyObject *function) {
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    Ref refs[] = {Ref(type), Ref(error), Ref(traceback)};
    const Ref answer(PyObject_CallMethod(self->table, "choose", "OO", arguments, Py_None));
    if (!answer) return nullptr;
    PyObject *other = PyTuple_GetItem(answer, 0);
    if (other != function) return PyObject_Call(other, arguments, nullptr);
    PyErr_Restore(refs[0].release(), refs[1].release(), refs[2].release());
    return nullptr;
}

inline PyObject *dispatch(PyObject *object, PyObject *arguments, PyObject *keywords) {
    Dispatcher *self = as<Dispatcher>(object);
    if (keywords && PyDict_Size(keywords) == 0) keywords = nullptr;
    if (PyObject *function = keywords ? nullptr : remembered(self, arguments)) {
        PyObject *result = PyObject_Call(function, arguments, nullptr);
        if (result || !PyErr_ExceptionMatches(PyExc_TypeError)) return result;
        return choose_again(self, arguments, function);
    }
    const Ref answer(
        PyObject_CallMethod(self->table, "choose", "OO", arguments, keywords ? keywords : Py_None));
    if (!answer) return nullptr;
    PyObject *function = PyTuple_GetItem(answer, 0);
    if (!keywords && PyTuple_GetItem(answer, 1) == Py_True) remember(self, arguments, function);
    return PyObject_Call(function, arguments, keywords);
}

inline PyObject *method_type;

inline PyObject *dispatcher_bind(PyObject *self, PyObject *instance, PyObject *) {
    if (!instance || instance == Py_None) return Py_NewRef(self);
    return PyObject_CallFunctionObjArgs(method_type, self, instance, nullptr);
}

inline PyObject *dispatcher_also(PyObject *self, PyObject *converters) {
    return PyObject_CallMethod(as<Dispatcher>(self)->table, "adder", "OO", self, converters);
}

inline PyObject *dispatcher_name(PyObject *self, PyObject *) {
    return PyObject_GetAttrString(self, "__qualname__");
}

inline PyObject *dispatcher_repr(PyObject *self) {
    const Ref name(dispatcher_name(self, nullptr));
    return name ? PyUnicode_FromFormat("<overloaded function %S>", name.get()) : nullptr;
}

// It lasts as long as its module, so it has no destructor of its own.
inline PyObject *dispatcher(PyObject *, PyObject *table) {
    Dispatcher *self = allocate<Dispatcher>(dispatcher_type);
    if (!self) return nullptr;
    self->table = Py_NewRef(table);
    self->choices = new std::vector<Choice>;
    return Py_NewRef(object_of(self));
}

inline PyMethodDef dispatcher_methods[] = {
    {"also", dispatcher_also, METH_VARARGS}, {"__reduce__", dispatcher_name, METH_NOARGS}, {}};
inline PyMemberDef dispatcher_members[] = {
    {"__dictoffset__", T_PYSSIZET, offsetof(Dispatcher, dict), READONLY}, {}};
inline PyGetSetDef dispatcher_properties[] = {{"__dict__", PyObject_GenericGetDict}, {}};
inline PyType_Slot dispatcher_slots[] = {
    {Py_tp_call, slot(dispatch)},        {Py_tp_descr_get, slot(dispatcher_bind)},
    {Py_tp_repr, slot(dispatcher_repr)}, {Py_tp_methods, dispatcher_methods},
    {Py_tp_members, dispatcher_members}, {Py_tp_getset, dispatcher_properties},
    {},
};
inline PyType_Spec dispatcher_spec{
    "bindweed_runtime._native.Dispatcher", sizeof(Dispatcher), 0,
    (internal & ~Py_TPFLAGS_HAVE_GC) | Py_TPFLAGS_METHOD_DESCRIPTOR, dispatcher_slots};
