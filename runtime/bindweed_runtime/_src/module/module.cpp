// bindweed_runtime._native: the types that own memory, which all packages share.
#include "allocation.hpp"
#include "object.hpp"

namespace {

Runtime shared{{},           {},          {},         {},         {},       {},
               {},           new_cell,    new_anchor, new_object, new_span, export_buffer,
               keep,         borrow_from, hold,       held,       needs,    invalidate,
               allocate_span};

// No format is asked for, so that types which the buffer protocol cannot name (bf16) work.
PyObject *export_bytes(PyObject *, PyObject *exporter) { return export_buffer(exporter, PyBUF_ND); }
PyObject *anchor(PyObject *, PyObject *) { return object_of(new_anchor()); }

PyMethodDef functions[] = {
    {"export", export_bytes, METH_O},
    {"allocate", allocate_bytes, METH_VARARGS},
    {"allocated", allocated, METH_NOARGS},
    {"anchor", anchor, METH_NOARGS},
    {"owned_classes", owned_classes, METH_NOARGS},
    {"watch_new_objects", watch_new_objects, METH_O},
    {},
};

PyObject *omitted_repr(PyObject *) { return PyUnicode_FromString("..."); }
PyType_Slot omitted_slots[] = {{Py_tp_repr, slot(omitted_repr)}, {}};
PyType_Spec omitted_spec{"bindweed_runtime._native.Omitted", 0, 0, Py_TPFLAGS_DEFAULT,
                         omitted_slots};

PyModuleDef definition{PyModuleDef_HEAD_INIT, "_native", "Built from " SOURCE_DIGEST, -1,
                       functions};

}  // namespace

PyMODINIT_FUNC PyInit__native() {
    runtime = &shared;
    Owned module(PyModule_Create(&definition));
    const auto add_type = [&](PyType_Spec &spec, PyTypeObject *&type) {
        type = as<PyTypeObject>(PyType_FromSpec(&spec));
        return type && PyModule_AddType(module.get(), type) == 0;
    };
    const auto add = [&](const char *name, void *value) {
        return PyModule_AddObjectRef(module.get(), name, as<PyObject>(value)) == 0;
    };
    PyTypeObject *omitted_type;
    const bool is_ready =
        module && add_type(span_spec, shared.span_type) && add_type(cell_spec, shared.cell_type)
        && add_type(object_spec, shared.object_type) && add_type(omitted_spec, omitted_type)
        && add("OMITTED", shared.omitted = allocate<PyObject>(omitted_type))
        && add("CLOSED", shared.closed_cell = allocate<Cell>(shared.cell_type))
        && add("RUNTIME", PyLong_FromVoidPtr(&shared));
#ifdef Py_GIL_DISABLED
    if (is_ready) PyUnstable_Module_SetGIL(module.get(), Py_MOD_GIL_NOT_USED);
#endif
    return is_ready ? module.release() : nullptr;
}
