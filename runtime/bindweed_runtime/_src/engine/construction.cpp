// Calling a bound class. Python's own way packs the arguments into a tuple and a dict, which takes
// longer than most constructors. So each class gets a vectorcall, which subclasses do not inherit.
#include "engine.hpp"

namespace bindweed {
namespace {

Value init_name;
void *plain_new;

// The limited API has no slot for a class's vectorcall before 3.14. `type` knows its place.
Vectorcall *vectorcall_in(Value cls) {
    const auto offset_in = [](void *type) {
        return as<Py_ssize_t>(as<PyVarObject>(type) + 1)[4];  // tp_vectorcall_offset
    };
    if (offset_in(function_type) != sizeof(PyObject)) return nullptr;  // types have another layout
    return reinterpret_cast<Vectorcall *>(as<char>(cls) + offset_in(&PyType_Type));
}

// For `cls(*arguments)`, and for a `__new__` or `__init__` that is written in Python.
[[gnu::noinline]] Value construct_as_python_does(Value cls, Items<Value> values,
                                                 Value keywords) try {
    Refs named;
    for (Py_ssize_t i = 0; keywords && i < Py_SIZE(keywords); ++i)
        named.add(Ref::to(item(keywords, i))), named.add(Ref::to(values[values.size() + i]));
    const auto call = reinterpret_cast<ternaryfunc>(PyType_GetSlot(&PyType_Type, Py_tp_call));
    return call(cls, python::tuple_of(values), python::dict_of(named));
} catch (...) {
    return set_exception(take_error()), nullptr;
}

Value construct(Value cls, const Value *values, std::size_t flags, Value keywords) {
    const std::size_t count = flags & (SIZE_MAX >> 1);
    const Value names = PyObject_GenericGetDict(cls, nullptr);
    const Value init = PyDict_GetItemWithError(names, init_name);  // a Function is never freed
    Py_DECREF(names);
    if (!init || object_of(Py_TYPE(init)) != function_type || flags == count
        || PyType_GetSlot(as<PyTypeObject>(cls), Py_tp_new) != plain_new)
        return construct_as_python_does(cls, {count, values}, keywords);

    const Value self = runtime->new_object(cls, runtime->closed_cell);
    if (!self) return nullptr;
    Value *const all = const_cast<Value *>(values) - 1;  // the flag lends us this place
    const Value lent = std::exchange(*all, self);
    const Value none = call_function(init, all, count + 1, keywords);
    *all = lent;
    Py_DECREF(none ? none : self);
    return none ? self : nullptr;
}

}  // namespace

Value speed_up_class(Value, Value cls) {
    if (!init_name && !(init_name = PyUnicode_InternFromString("__init__"))) return nullptr;
    plain_new = PyType_GetSlot(runtime->object_type, Py_tp_new);
    if (Vectorcall *const place = Py_TYPE(cls) == &PyType_Type ? vectorcall_in(cls) : nullptr)
        *place = construct;
    Py_RETURN_NONE;
}

}  // namespace bindweed
