// bindweed_runtime._native: what cffi cannot do, or not quickly. It binds no library's functions.
#include "converter.hpp"
#include "dispatcher.hpp"

namespace {

// Once Python is shutting down, references are left as they are and callbacks do not run.
template <class Work> void with_gil(Work work) {
    if (!Py_IsInitialized()) return;
    const PyGILState_STATE state = PyGILState_Ensure();
    work();
    PyGILState_Release(state);
}

void retain(void *object) {
    with_gil([&] { Py_INCREF(static_cast<PyObject *>(object)); });
}
void release(void *object) {
    with_gil([&] { Py_DECREF(static_cast<PyObject *>(object)); });
}

// The target returns its encoded result in a tuple; or None; or True if it left an exception to
// raise.
void *invoke(void *target, word arguments, bool within_call, word *result) {
    PyObject *backing = nullptr;
    with_gil([&] {
        PyObject *type, *value, *traceback;
        PyErr_Fetch(&type, &value, &traceback);
        PyObject *callable = static_cast<PyObject *>(target);
        Ref reply(
            PyObject_CallFunction(callable, "LO", arguments, within_call ? Py_True : Py_False));
        if (reply && PyTuple_Check(reply.get())) {
            if (word_from(PyTuple_GetItem(reply, 0), *result)) backing = reply.release();
        } else if (reply && reply != Py_None) {
            *result = bindweed::failed;
        }
        if (PyErr_Occurred()) PyErr_WriteUnraisable(callable);
        PyErr_Restore(type, value, traceback);
    });
    return backing;
}

bindweed::Host host{retain, release, invoke};

PyObject *expect_callbacks(PyObject *, PyObject *) {
    callbacks_exist = true;
    Py_RETURN_NONE;
}

PyObject *omitted_mask(PyObject *, PyObject *const *values, Py_ssize_t count) {
    unsigned long long mask = 0;
    for (Py_ssize_t i = 0; i < count && i < 63; ++i) mask |= (values[i] == omitted ? 1ULL : 0) << i;
    return PyLong_FromLongLong(static_cast<word>(mask));
}

// A box that borrows the object at `address`, for a converter to decode.
PyObject *box_at(PyObject *, PyObject *arguments) {
    unsigned long long type, address;
    int readonly;
    if (!PyArg_ParseTuple(arguments, "KKp", &type, &address, &readonly)) return nullptr;
    Box *box = new Box;
    box->object = reinterpret_cast<void *>(address);
    box->type = reinterpret_cast<const bindweed::Type *>(type);
    box->readonly = readonly;
    box->destroy = [](Box *self) { delete self; };
    return PyLong_FromVoidPtr(box);
}

PyMethodDef functions[] = {
    {"span", span, METH_VARARGS},
    {"export", export_buffer, METH_O},
    {"pack", pack, METH_VARARGS},
    {"unpack", unpack, METH_O},
    {"unpack_bytes", unpack_bytes, METH_O},
    {"owned_classes", owned_classes, METH_NOARGS},
    {"watch_new_objects", watch_new_objects, METH_O},
    {"expect_callbacks", expect_callbacks, METH_NOARGS},
    {"omitted", method(omitted_mask), METH_FASTCALL},
    {"box_at", box_at, METH_VARARGS},
    {"dispatcher", dispatcher, METH_O},
    {"shortcut", shortcut, METH_O},
    {"set_up_shortcuts", set_up_shortcuts, METH_VARARGS},
    {},
};

PyObject *omitted_repr(PyObject *) { return PyUnicode_FromString("..."); }
PyType_Slot omitted_slots[] = {{Py_tp_repr, slot(omitted_repr)}, {}};
PyType_Spec omitted_spec{"bindweed_runtime._native.Omitted", 0, 0, Py_TPFLAGS_DEFAULT,
                         omitted_slots};

PyModuleDef definition{PyModuleDef_HEAD_INIT, "_native", "Built from " SOURCE_DIGEST, -1,
                       functions};

bool add_type(PyObject *module, PyType_Spec &spec, PyTypeObject *&type) {
    type = as<PyTypeObject>(PyType_FromSpec(&spec));
    return type && PyModule_AddType(module, type) == 0;
}

bool add_value(PyObject *module, const char *name, PyObject *value) {
    return PyModule_AddObjectRef(module, name, value) == 0;
}

}  // namespace

PyMODINIT_FUNC PyInit__native() {
    Ref module(PyModule_Create(&definition));
    const Ref types(PyImport_ImportModule("types"));
    PyTypeObject *omitted_type;
    bool ready = module && types && (method_type = PyObject_GetAttrString(types, "MethodType")) &&
                 add_type(module, wire_spec, wire_type) && add_type(module, cell_spec, cell_type) &&
                 add_type(module, object_spec, object_type) &&
                 add_type(module, converter_spec, converter_type) &&
                 add_type(module, dispatcher_spec, dispatcher_type) &&
                 add_type(module, shortcut_spec, shortcut_type) &&
                 add_type(module, omitted_spec, omitted_type) &&
                 add_value(module, "OMITTED", omitted = allocate<PyObject>(omitted_type)) &&
                 add_value(module, "CLOSED", object_of(closed_cell = allocate<Cell>(cell_type))) &&
                 add_value(module, "FAILED", Ref(PyLong_FromLongLong(bindweed::failed))) &&
                 add_value(module, "HOST", Ref(PyLong_FromVoidPtr(&host)));
    const char *modes[] = {"SLOW",   "VOID", "BOOL",   "INTEGER", "FLOAT",
                           "DOUBLE", "ENUM", "OBJECT", "LIST",    "DICT"};
    for (int mode = SLOW; ready && mode <= DICT; ++mode) {
        ready = PyModule_AddIntConstant(module, modes[mode], mode) == 0;
    }
    return ready ? module.release() : nullptr;
}
