// The functions of python.hpp.
#include "engine.hpp"

namespace bindweed {
namespace python {

// Python ends a daemon thread by unwinding its stack, which a destructor cannot let through.
void drop(Value value) noexcept try {
    if (!is_dying()) Py_DECREF(value);
} catch (...) {
    platform::sleep_for_ever();
}

unsigned kind_of(Value value) {
    if (PyLong_CheckExact(value)) return integer | scalar | 'i' << 16;
    if (PyList_CheckExact(value) || PyTuple_CheckExact(value)) return sequence | list_or_tuple;
    if (PyFloat_CheckExact(value)) return real | scalar | 'd' << 16;
    if (PyDict_CheckExact(value)) return mapping;
    if (PyUnicode_CheckExact(value) || value == Py_None) return 0;
    return PyLong_AsLong(look_up(kinds, object_of(Py_TYPE(value))));
}

bool is_none(Value value) { return value == Py_None; }
bool has_attribute(Value value, const char *name) { return PyObject_HasAttr(value, intern(name)); }
Ref none() { return Ref::to(Py_None); }
Ref attribute(Value value, const char *name) { return Ref(PyObject_GetAttr(value, intern(name))); }

Ref import(const char *module, const char *name) {
    return attribute(Ref(PyImport_ImportModule(module)), name);
}

Ref call(Value callable, std::initializer_list<Value> arguments) {
    return Ref(PyObject_CallObject(callable, tuple_of({arguments.size(), arguments.begin()})));
}

Ref new_list(std::size_t size) { return Ref(PyList_New(size)); }
void set_item(Value list, std::size_t index, Ref item) {
    PyList_SetItem(list, index, item.release());
}

Ref tuple_of(Items<Value> items) {
    Ref tuple(PyTuple_New(items.size()));
    for (std::size_t i = 0; i < items.size(); ++i) PyTuple_SetItem(tuple, i, Py_NewRef(items[i]));
    return tuple;
}

Ref list_of(Items<Value> items) { return Ref(PySequence_List(tuple_of(items))); }
Ref set_of(Value list) { return Ref(PySet_New(list)); }

Ref dict_of(Items<Value> items) {
    Ref dict(PyDict_New());
    for (std::size_t i = 0; i < items.size(); i += 2)
        if (PyDict_SetItem(dict, items[i], items[i + 1]) < 0) throw python_error();
    return dict;
}

void with_gil(const std::function<void()> &work) {
    if (!Py_IsInitialized()) return;
    struct Scope {
        PyGILState_STATE state = PyGILState_Ensure();
        ~Scope() {
            if (!is_dying()) PyGILState_Release(state);
        }
    } scope;
    const RuntimeLock guard;
    work();
}

Ref span_of(const Buffer &buffer, Value owner) { return Ref(runtime->new_span(buffer, owner)); }
const Buffer &buffer_in(Value span) { return as<Span>(span)->buffer; }

Ref allocate_span(std::size_t bytes, std::size_t alignment) {
    if (Value span = runtime->allocate_span(bytes, alignment)) return Ref(span);
    PyErr_Clear();
    throw std::bad_alloc();
}

std::shared_ptr<void> share(Value value) {
    return std::shared_ptr<void>(Py_NewRef(value), [](Value kept) {
        try {
            with_gil([&] { Py_DECREF(kept); });
        } catch (...) {
            platform::sleep_for_ever();  // as in `drop`
        }
    });
}

}  // namespace python

Ref Ref::to(Value borrowed) { return Ref(Py_NewRef(borrowed)); }

void Refs::clear() noexcept try {
    if (is_dying()) return;
    for (Value each : *this) Py_DECREF(each);
    if (first != few_) delete[] first;
} catch (...) {
    platform::sleep_for_ever();  // as in `drop`
}

Ref look_up(Value dict, Value key) {
    const Exclusive guard(dict);
    const Value found = PyDict_GetItemWithError(dict, key);
    return found ? Ref::to(found) : Ref(PyObject_GetItem(dict, key));
}

void Refs::grow(std::size_t least) {
    if (least <= room_) return;
    Value *const more = new Value[std::max(least, 2 * room_)];
    room_ = std::max(least, 2 * room_);
    std::copy_n(first, count, more);
    if (first != few_) delete[] first;
    first = more;
}

Snapshot::Snapshot(Value container, bool is_mapping) {
    const Exclusive guard(container);
    if (is_mapping) {
        const Ref dict =
            PyDict_CheckExact(container)
                ? Ref::to(container)
                : python::call(object_of(&PyDict_Type), {Ref(PyMapping_Items(container))});
        Value key, value;
        for (Py_ssize_t place = 0; PyDict_Next(dict, &place, &key, &value);)
            add(Ref::to(key)), add(Ref::to(value));
        return;
    }
    const bool is_list = PyList_CheckExact(container);
    const Ref all = is_list ? Ref::to(container) : Ref(PySequence_Tuple(container));
    const auto get = is_list ? PyList_GetItem : PyTuple_GetItem;
    const std::size_t size = Py_SIZE(Value(all));
    grow(size);
    Value *const items = const_cast<Value *>(first);
    for (std::size_t i = 0; i < size; ++i) items[i] = Py_NewRef(get(all, i));
    count = size;
}

}  // namespace bindweed
