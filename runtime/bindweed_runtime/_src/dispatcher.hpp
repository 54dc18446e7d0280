// Dispatcher: an overloaded function. It remembers which overload served which argument types,
// and asks its table (`_overloads.Table`) about any others.
#pragma once

#include "shortcut.hpp"

struct Choice {
    std::vector<word> key;
    PyObject *types;  // keeps the addresses in `key` from being reused
    Shortcut *shortcut;
};

struct Dispatcher {
    PyObject_HEAD
    Vectorcall vectorcall;
    PyObject *table;
    PyObject *dict;
    std::vector<Choice> *choices;
};

constexpr std::size_t most_choices = 32;

// The value's type, with the low bit set for a const object.
inline word key_of(PyObject *value) {
    constexpr auto telling = Py_TPFLAGS_HEAPTYPE | Py_TPFLAGS_LONG_SUBCLASS;
    const bool may_be_object = (PyType_GetFlags(Py_TYPE(value)) & telling) == Py_TPFLAGS_HEAPTYPE;
    const Box *box = may_be_object && is_object(value) ? cell_of(value)->box : nullptr;
    return word_of(Py_TYPE(value)) | (box && box->readonly);
}

inline Shortcut *remembered(const Dispatcher *self, PyObject *const *arguments, std::size_t count) {
    word key[32];
    if (count > std::size(key)) return nullptr;
    for (std::size_t i = 0; i < count; ++i) key[i] = key_of(arguments[i]);
    for (const Choice &choice : *self->choices) {
        if (std::equal(key, key + count, choice.key.begin(), choice.key.end()))
            return choice.shortcut;
    }
    return nullptr;
}

inline void remember(Dispatcher *self, PyObject *arguments, PyObject *function) {
    if (self->choices->size() >= most_choices) return;
    std::vector<word> key;
    std::vector<PyObject *> types;
    for (PyObject *argument : items_of(arguments)) {
        key.push_back(key_of(argument));
        types.push_back(object_of(Py_TYPE(argument)));
    }
    Ref kept(tuple_of(types.data(), types.size()));
    PyObject *direct = kept ? shortcut(nullptr, function) : nullptr;
    if (direct) self->choices->push_back({std::move(key), kept.release(), as<Shortcut>(direct)});
    else PyErr_Clear();
}

// The types fitted but a value did not: the table may have a better error, or another overload.
inline PyObject *choose_again(Dispatcher *self, PyObject *const *given, Py_ssize_t count,
                              PyObject *function) {
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    Ref refs[] = {Ref(type), Ref(error), Ref(traceback)};
    const Ref arguments(tuple_of(given, count));
    if (!arguments) return nullptr;
    const Ref answer(PyObject_CallMethod(self->table, "choose", "OO", arguments.get(), Py_None));
    if (!answer) return nullptr;
    PyObject *other = PyTuple_GetItem(answer, 0);
    if (other != function) return PyObject_Call(other, arguments, nullptr);
    PyErr_Restore(refs[0].release(), refs[1].release(), refs[2].release());
    return nullptr;
}

inline PyObject *choose(PyObject *object, PyObject *arguments, PyObject *keywords) {
    Dispatcher *self = as<Dispatcher>(object);
    const Ref answer(
        PyObject_CallMethod(self->table, "choose", "OO", arguments, keywords ? keywords : Py_None));
    if (!answer) return nullptr;
    PyObject *function = PyTuple_GetItem(answer, 0);
    if (!keywords && PyTuple_GetItem(answer, 1) == Py_True) remember(self, arguments, function);
    return PyObject_Call(function, arguments, keywords);
}

inline PyObject *dispatch(PyObject *self, PyObject *const *arguments, std::size_t flags,
                          PyObject *names) {
    const Py_ssize_t count = count_in(flags);
    if (Shortcut *known = names ? nullptr : remembered(as<Dispatcher>(self), arguments, count)) {
        PyObject *result = follow(known, arguments, count);
        if (result || !PyErr_ExceptionMatches(PyExc_TypeError)) return result;
        return choose_again(as<Dispatcher>(self), arguments, count, known->function);
    }
    return call_as_tuple(choose, self, arguments, count, names);
}

// Only `f.__call__(...)` comes this way.
inline PyObject *dispatch_tuple(PyObject *self, PyObject *arguments, PyObject *keywords) {
    if (keywords && PyDict_Size(keywords) > 0) return choose(self, arguments, keywords);
    return dispatch(self, items_of(arguments).data(), Py_SIZE(arguments), nullptr);
}

inline PyObject *dispatcher_also(PyObject *self, PyObject *converters) {
    return PyObject_CallMethod(as<Dispatcher>(self)->table, "adder", "OO", self, converters);
}

inline PyObject *dispatcher_repr(PyObject *self) {
    const Ref name(qualified_name(self, nullptr));
    return name ? PyUnicode_FromFormat("<overloaded function %S>", name.get()) : nullptr;
}

// It lasts as long as its module, so it has no destructor of its own.
inline PyObject *dispatcher(PyObject *, PyObject *table) {
    Dispatcher *self = allocate<Dispatcher>(dispatcher_type);
    if (!self) return nullptr;
    self->vectorcall = dispatch;
    self->table = Py_NewRef(table);
    self->choices = new std::vector<Choice>;
    return Py_NewRef(object_of(self));
}

inline PyMethodDef dispatcher_methods[] = {
    {"_also", dispatcher_also, METH_VARARGS}, {"__reduce__", qualified_name, METH_NOARGS}, {}};
inline PyMemberDef dispatcher_members[] = {
    {"__dictoffset__", T_PYSSIZET, offsetof(Dispatcher, dict), READONLY},
    {"__vectorcalloffset__", T_PYSSIZET, offsetof(Dispatcher, vectorcall), READONLY},
    {},
};
inline PyGetSetDef dispatcher_properties[] = {{"__dict__", PyObject_GenericGetDict}, {}};
inline PyType_Slot dispatcher_slots[] = {
    {Py_tp_call, slot(dispatch_tuple)},
    {Py_tp_descr_get, slot(bind_method)},
    {Py_tp_repr, slot(dispatcher_repr)},
    {Py_tp_methods, dispatcher_methods},
    {Py_tp_members, dispatcher_members},
    {Py_tp_getset, dispatcher_properties},
    {},
};
inline PyType_Spec dispatcher_spec{"bindweed_runtime._native.Dispatcher", sizeof(Dispatcher), 0,
                                   function_flags, dispatcher_slots};
