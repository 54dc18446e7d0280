// The caster of Array. `_memory/arrays.py` turns each value into one of the four forms read here.
#include "engine.hpp"
// Python's headers must come first.
#include <bindweed/casters/array.hpp>

namespace bindweed {
namespace {

// The part of NumPy's ABI that 1.x and 2.x share. Its buffers are slower, and cannot name bf16.
struct NumPyArray {
    PyObject_HEAD void *data;
    int ndim;
    const Py_ssize_t *shape, *strides;
    Value base, dtype;
    unsigned flags;
};
constexpr unsigned owns_data = 4, writeable = 0x400, warns_on_write = 1U << 31;

struct DLTensor {
    char *data;
    std::int32_t device_type, device_id, ndim;
    std::uint8_t code, bits;
    std::uint16_t lanes;
    const std::int64_t *shape, *strides;
    std::uint64_t byte_offset;
};
struct DLVersioned {
    std::uint32_t major, minor;
    void *context, *deleter;
    std::uint64_t flags;
    DLTensor tensor;
};
constexpr std::uint64_t read_only_or_copied = 3;  // a write to a copy would be lost

Ref in_python(const char *name) { return python::attribute(ask("arrays", {}), name); }

// It never imports NumPy.
bool is_numpy(Value value) {
    static std::atomic<Value> ndarray;
    if (Value numpy = ndarray ? nullptr : PyDict_GetItemString(PyImport_GetModuleDict(), "numpy"))
        if (python::has_attribute(numpy, "ndarray"))
            ndarray = python::attribute(numpy, "ndarray").release();
    return value && ndarray && PyObject_TypeCheck(value, as<PyTypeObject>(ndarray.load()));
}

// Without strides it is in row-major order.
template <class Size>
void set_shape(Array &array, int ndim, const Size *shape, const Size *strides, std::int64_t unit) {
    array.shape.assign(shape, shape + ndim), array.strides.resize(ndim);
    array.bytes = array.item_size;
    for (std::int64_t axis = ndim - 1, dense = array.item_size; axis >= 0; dense *= shape[axis--]) {
        array.strides[axis] = strides ? strides[axis] * unit : dense;
        array.bytes += (shape[axis] - 1) * std::max<std::int64_t>(array.strides[axis], 0);
    }
    if (std::count(shape, shape + ndim, 0)) array.bytes = 0;
}

void read_numpy(Array &array, const NumPyArray *given) {
    static std::atomic<Value> known;
    if (!known) known = in_python("KNOWN_DTYPES").release();
    const Value found = PyDict_GetItem(known, given->dtype);
    const Ref items = found ? Ref::to(found) : python::call(in_python("items_of"), {given->dtype});
    array.dtype = text_in(item(items, 0)), array.item_size = PyLong_AsLong(item(items, 1));
    array.data = given->data, array.has_dtype = true;
    array.readonly |= (given->flags & (writeable | warns_on_write)) != writeable;
    set_shape(array, given->ndim, given->shape, given->strides, 1);
    while (!(given->flags & owns_data) && is_numpy(given->base))
        given = as<NumPyArray>(given->base);
    array.is_numpys = given->flags & owns_data;
}

void read_view(Array &array, Value memoryview) {
    const Ref span(runtime->export_buffer(memoryview, PyBUF_RECORDS_RO));
    const Py_buffer &view = as<Span>(span)->view;
    array.dtype = text_in(python::call(in_python("dtype_in"), {memoryview}));
    array.data = view.buf, array.readonly = view.readonly, array.item_size = view.itemsize;
    set_shape(array, view.ndim, view.shape, view.strides, 1);
}

// The capsule still owns the tensor, and frees it when it goes.
void read_capsule(Array &array, Value capsule) {
    const bool is_versioned = PyCapsule_IsValid(capsule, "dltensor_versioned");
    void *const inside =
        PyCapsule_GetPointer(capsule, is_versioned ? "dltensor_versioned" : "dltensor");
    if (!inside) throw python_error();
    const DLVersioned *versioned = is_versioned ? as<DLVersioned>(inside) : nullptr;
    if (versioned && versioned->major != 1)
        throw PyErr_Format(PyExc_BufferError, "expected DLPack 1, got DLPack %u", versioned->major),
            python_error();
    const DLTensor &tensor = versioned ? versioned->tensor : *as<DLTensor>(inside);
    array.data = tensor.data + tensor.byte_offset, array.item_size = tensor.bits / 8;
    array.readonly |= versioned && versioned->flags & read_only_or_copied;
    set_shape(array, tensor.ndim, tensor.shape, tensor.strides, array.item_size);
    array.dtype = text_in(Ref(PyObject_CallFunction(in_python("dtype_of_tensor"), "iiiii",
                                                    tensor.device_type, tensor.code, tensor.bits,
                                                    tensor.lanes, array.data || !array.bytes)));
}

void read_other(Array &array, Value value, Call &call) {
    const Ref opened =
        python::call(in_python("open_array"), {python::attribute(package, "addresses"), value});
    const Value source = item(opened, 0), second_capsule = item(opened, 3);
    call.held.add(Ref::to(array.owner = item(opened, 1)));
    array.readonly = item(opened, 2) == Py_True;
    array.has_dtype = python::has_attribute(value, "dtype");
    if (Py_TYPE(source) == runtime->span_type)
        static_cast<Buffer &>(array) = as<Span>(source)->buffer;
    else if (is_numpy(source)) read_numpy(array, as<NumPyArray>(source));
    else if (PyMemoryView_Check(source)) read_view(array, source);
    else read_capsule(array, source);
    if (second_capsule == Py_None) return;
    Array second{};
    read_capsule(second, second_capsule);
    array.readonly |= second.data != array.data;  // each is a copy
}

}  // namespace

int Caster<Array>::fit(Value value, bool) {
    const bool is_array = value == Py_None || PyObject_CheckBuffer(value)
                          || python::kind_of(value) & (python::pointer | python::cdata)
                          || python::has_attribute(value, "__dlpack__");
    return is_array ? exact : no_fit;
}

Array Caster<Array>::load(Value value, Call &call) {
    Array array{};
    array.owner = value;
    if (is_numpy(value)) call.held.add(Ref::to(value)), read_numpy(array, as<NumPyArray>(value));
    else if (value != Py_None) read_other(array, value, call);
    call.slot->buffer = array;
    return array;
}

}  // namespace bindweed
