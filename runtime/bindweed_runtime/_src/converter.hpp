// Converter: the common cases of turning a Python value into a word and back. Everything else,
// and every error message, is left to the `_encode` and `_decode` of a Python subclass.
#pragma once

#include <cfloat>
#include <cmath>

#include "object.hpp"

enum Mode { SLOW, VOID, BOOL, INTEGER, FLOAT, DOUBLE, ENUM, OBJECT, LIST, DICT };

struct Converter {
    PyObject_HEAD
    int mode;
    word low, high;
    PyObject *exact;    // the enum or class, once it exists
    PyObject *members;  // of an enum, by value
    PyObject *key, *item;
};

// Runs no Python code. `cell` is set where the word points into one.
inline bool encode_simple(const Converter *self, PyObject *value, word &result, PyObject *&cell) {
    int overflow = 0;
    switch (self->mode) {
    case BOOL:
        result = value == Py_True;
        return result || value == Py_False;
    case INTEGER:
    case ENUM:
        if (object_of(Py_TYPE(value)) != self->exact) return false;
        result = PyLong_AsLongLongAndOverflow(value, &overflow);
        return !overflow && self->low <= result && result <= self->high;
    case FLOAT:
    case DOUBLE: {
        if (!PyFloat_CheckExact(value)) return false;
        const double number = PyFloat_AsDouble(value);
        std::memcpy(&result, &number, sizeof result);
        return self->mode == DOUBLE || std::fabs(number) <= FLT_MAX;
    }
    case OBJECT:
        if (!self->exact || !PyObject_TypeCheck(value, as<PyTypeObject>(self->exact))) return false;
        cell = object_of(cell_of(value));
        return (result = word_of(cell_of(value)->box));
    default:
        return false;
    }
}

inline bool append_simple(Wire *wire, word *&next, const Converter *converter, PyObject *value) {
    PyObject *cell = nullptr;
    if (!encode_simple(converter, value, *next++, cell)) return false;
    if (cell) wire->refs[wire->ref_count++] = Py_NewRef(cell);
    return true;
}

// Null, with no error, where the slow path must decide.
inline PyObject *encode_container(const Converter *self, PyObject *value) {
    const bool list = PyList_CheckExact(value), dict = self->mode == DICT;
    if (dict ? !PyDict_CheckExact(value) : !list && !PyTuple_CheckExact(value)) return nullptr;
    const Converter *item = as<Converter>(self->item), *key = as<Converter>(self->key);
    const auto size = [&] { return dict ? PyDict_Size(value) : Py_SIZE(value); };
    const Py_ssize_t count = size(), words = dict ? 2 * count : count;
    const Py_ssize_t refs = count * ((item->mode == OBJECT) + (dict && key->mode == OBJECT));
    Ref result(object_of(new_wire(1 + words, refs)));
    if (!result || size() != count) return nullptr;  // allocating may have run a finalizer
    Wire *wire = as<Wire>(result);
    word *next = wire->words;
    *next++ = count;
    Py_ssize_t position = 0;
    for (Py_ssize_t i = 0; i < count; ++i) {
        PyObject *each_key, *each;
        if (dict) PyDict_Next(value, &position, &each_key, &each);
        else each = list ? PyList_GetItem(value, i) : PyTuple_GetItem(value, i);
        if (dict && !append_simple(wire, next, key, each_key)) return nullptr;
        if (!append_simple(wire, next, item, each)) return nullptr;
    }
    return result.release();
}

// Null, with no error, where the slow path must decide.
inline PyObject *encode_natively(const Converter *self, PyObject *value) {
    if (self->mode == LIST || self->mode == DICT) return encode_container(self, value);
    word result;
    PyObject *cell = nullptr;
    if (!encode_simple(self, value, result, cell)) return nullptr;
    if (cell) return Py_NewRef(cell);
    return self->mode == FLOAT || self->mode == DOUBLE ? PyLong_FromLongLong(result)
                                                       : Py_NewRef(value);
}

inline PyObject *encode(PyObject *self, PyObject *value) {
    PyObject *encoded = encode_natively(as<Converter>(self), value);
    return encoded || PyErr_Occurred() ? encoded
                                       : PyObject_CallMethod(self, "_encode", "(O)", value);
}

inline PyObject *send(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    if (count != 2) return raise(PyExc_TypeError, "send takes a value and a name");
    if (PyObject *result = encode(self, arguments[0])) return result;
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    const Ref refs[] = {Ref(type), Ref(error), Ref(traceback)};
    const Ref blamed(PyObject_CallMethod(self, "_blame", "OO", error, arguments[1]));
    if (blamed) PyErr_SetObject(object_of(Py_TYPE(blamed.get())), blamed);
    return nullptr;
}

inline PyObject *send_optional(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    return count == 2 && arguments[0] == omitted ? PyLong_FromLong(0)
                                                 : send(self, arguments, count);
}

// The cell, among `thing` and what that needs, which wraps the same C handle as `box`.
inline Cell *find_handle(PyObject *thing, const Box *box, int depth) {
    Cell *found = nullptr;
    const auto search = [&](PyObject *link) {
        found = found ? found : find_handle(link, box, depth - 1);
    };
    if (is_cell(thing)) {
        const Box *other = as<Cell>(thing)->box;
        if (other && other->identity == box->identity && other->type == box->type)
            return as<Cell>(thing);
        if (depth > 0) for_each_link(as<Cell>(thing), search);
    } else if (Py_TYPE(thing) == wire_type && depth > 0) {
        for (Py_ssize_t i = 0; i < as<Wire>(thing)->ref_count; ++i)
            search(as<Wire>(thing)->refs[i]);
    }
    return found;
}

inline PyObject *class_for(PyObject *self, const Box *box) {
    if (box->downcast) return PyObject_CallMethod(self, "_class_at", "s", box->type->path);
    if (PyObject *exact = as<Converter>(self)->exact) return Py_NewRef(exact);
    return PyObject_GetAttrString(self, "cls");
}

inline PyObject *wrap(PyObject *self, Box *box, PyObject *const *kept, Py_ssize_t count) {
    if (!box) Py_RETURN_NONE;
    if (box->wrapper) {  // the instance of a Python subclass has come back
        PyObject *wrapper = Py_NewRef(static_cast<PyObject *>(box->wrapper));
        destroy_box(box);
        return wrapper;
    }
    const Ref cls(class_for(self, box));
    if (!cls) return destroy_box(box), nullptr;
    for (Py_ssize_t i = 0; box->identity && i < count; ++i) {
        if (Cell *known = find_handle(kept[i], box, 3)) {
            const Ref cell(Py_NewRef(object_of(known)));
            destroy_box(box);
            return new_object(as<PyTypeObject>(cls), known);
        }
    }
    const Ref cell(object_of(new_cell(box, cls)));
    if (!cell) return nullptr;
    for (Py_ssize_t i = 0; i < count; ++i)
        (is_borrowed(box) ? borrow_from : keep)(as<Cell>(cell), kept[i]);
    return new_object(as<PyTypeObject>(cls), as<Cell>(cell));
}

inline PyObject *decode_word(PyObject *self, PyObject *number, word value, PyObject *const *kept,
                             Py_ssize_t count) {
    const Converter *converter = as<Converter>(self);
    switch (converter->mode) {
    case VOID:
        Py_RETURN_NONE;
    case BOOL:
        return PyBool_FromLong(value != 0);
    case INTEGER:
        return converter->low == 0 && value < 0 ? PyLong_FromUnsignedLongLong(value)
                                                : Py_NewRef(number);
    case FLOAT:
    case DOUBLE: {
        double real;
        std::memcpy(&real, &value, sizeof real);
        return PyFloat_FromDouble(real);
    }
    case ENUM:
        if (PyObject *member = PyDict_GetItemWithError(converter->members, number))
            return Py_NewRef(member);
        break;
    case OBJECT:
        return wrap(self, reinterpret_cast<Box *>(value), kept, count);
    case LIST: {
        const Converter *item = as<Converter>(converter->item);
        if (item->mode == INTEGER && item->low < 0) return list_of(reinterpret_cast<word *>(value));
    }
    }
    const Ref owners(tuple_of(kept, count));
    return owners ? PyObject_CallMethod(self, "_decode", "OO", number, owners.get()) : nullptr;
}

// `receive` and `adopt` are given a shim function's result, which may stand for an error.
inline bool read_word(PyObject *self, PyObject *number, bool is_result, word &value) {
    value = word_in(number);
    if (value == -1 && PyErr_Occurred()) return false;
    return !is_result || value != bindweed::failed ||
           Ref(PyObject_CallMethod(self, "_fail", nullptr));
}

template <bool IsResult>
PyObject *decode(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    word value;
    if (count < 1) return raise(PyExc_TypeError, "expected a word");
    if (!read_word(self, arguments[0], IsResult, value)) return nullptr;
    return decode_word(self, arguments[0], value, arguments + 1, count - 1);
}

inline PyObject *adopt_box(PyObject *self, PyObject *instance, word value, PyObject *const *kept,
                           Py_ssize_t count) {
    Box *box = reinterpret_cast<Box *>(value);
    const Ref cls(class_for(self, box));
    if (!cls) return destroy_box(box), nullptr;
    Ref cell(object_of(new_cell(box, cls)));
    if (!cell) return nullptr;
    for (Py_ssize_t i = 0; i < count; ++i) keep(as<Cell>(cell), kept[i]);
    if (instance == Py_None) return cell.release();
    if (!is_object(instance)) return raise(PyExc_TypeError, "not a bound object");
    if (box->overridden) box->wrapper = Py_NewRef(instance);
    set_cell(instance, as<Cell>(cell));
    return cell.release();
}

// adopt(instance or None, word, *kept) gives the new cell.
inline PyObject *adopt(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    word value;
    if (count < 2) return raise(PyExc_TypeError, "expected an instance and a word");
    if (!read_word(self, arguments[1], true, value)) return nullptr;
    return adopt_box(self, arguments[0], value, arguments + 2, count - 2);
}

inline PyObject *configure(PyObject *self, PyObject *arguments, PyObject *keywords) {
    static const char *names[] = {"mode",    "low", "high", "exact",
                                  "members", "key", "item", nullptr};
    Converter *converter = as<Converter>(self);
    PyObject *given[4] = {};
    if (!PyArg_ParseTupleAndKeywords(
            arguments, keywords, "i|LLO!O!O!O!", const_cast<char **>(names), &converter->mode,
            &converter->low, &converter->high, &PyType_Type, &given[0], &PyDict_Type, &given[1],
            converter_type, &given[2], converter_type, &given[3])) {
        return nullptr;
    }
    // Converters last as long as their package, so these references are never given back.
    converter->exact = Py_XNewRef(given[0]);
    converter->members = Py_XNewRef(given[1]);
    converter->key = Py_XNewRef(given[2]);
    converter->item = Py_XNewRef(given[3]);
    Py_RETURN_NONE;
}

inline PyMethodDef converter_methods[] = {
    {"_configure", method(configure), METH_VARARGS | METH_KEYWORDS},
    {"encode", encode, METH_O},
    {"send", method(send), METH_FASTCALL},
    {"send_optional", method(send_optional), METH_FASTCALL},
    {"decode", method(decode<false>), METH_FASTCALL},
    {"receive", method(decode<true>), METH_FASTCALL},
    {"adopt", method(adopt), METH_FASTCALL},
    {},
};
inline PyType_Slot converter_slots[] = {{Py_tp_methods, converter_methods}, {}};
inline PyType_Spec converter_spec{"bindweed_runtime._native.Converter", sizeof(Converter), 0,
                                  Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, converter_slots};
