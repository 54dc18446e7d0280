// The casters of text and bytes.
#include "engine.hpp"

namespace bindweed {

bool is_buffer(Value value) {
    return PyObject_CheckBuffer(value) && !(python::kind_of(value) & python::scalar);
}

int fit_text(Value value) {
    return PyUnicode_Check(value) ? exact + 2 : is_buffer(value) ? converted : no_fit;
}

std::string_view text_in(Value value) {
    Py_ssize_t size;
    if (PyBytes_Check(value)) return {PyBytes_AsString(value), std::size_t(Py_SIZE(value))};
    const char *text = PyUnicode_AsUTF8AndSize(value, &size);
    return text ? std::string_view(text, size) : (PyErr_Clear(), std::string_view());
}

std::string_view load_text(Value value, Call &call) {
    if (!fit_text(value)) python::mismatch("str", value);
    const bool is_str = PyUnicode_Check(value);
    std::string_view text = is_str || PyBytes_Check(value) ? text_in(value) : std::string_view();
    Ref owner = Ref::to(value);
    if (!text.data()) {
        owner = is_str
                    ? Ref(PyUnicode_AsEncodedString(value, "utf-8", "surrogateescape"))
                    : Ref(PyObject_CallMethod(Ref(PyMemoryView_FromObject(value)), "tobytes", 0));
        text = text_in(owner);
    }
    call.held.add(std::move(owner));
    call.slot->buffer = {const_cast<char *>(text.data()), text.size(), true};
    return text;
}

Ref cast_text(std::string_view text) {
    return Ref(PyUnicode_DecodeUTF8(text.data(), text.size(), "surrogateescape"));
}

void load_chars(Value value, char *target, std::size_t room, Call &call) {
    const std::string_view text = load_text(value, call);
    if (text.size() > room)
        python::raise(python::Error::value, "expected at most " + std::to_string(room)
                                                + " bytes, got " + std::to_string(text.size()));
    text.copy(target, room);
}

int Caster<char>::fit(Value value, bool deep) {
    if (!PyUnicode_Check(value) && !PyBytes_Check(value)) return no_fit;
    Slot slot;
    Call call;
    call.slot = &slot;
    return !deep || load_text(value, call).size() == 1 ? exact - 1 : no_fit;
}

char Caster<char>::load(Value value, Call &call) {
    if (!fit(value, false)) python::mismatch(name(), value);
    if (const Py_ssize_t size = PyObject_Size(value); size != 1)
        python::raise(python::Error::type, "expected one character, got " + std::to_string(size));
    const std::string_view text = load_text(value, call);
    if (text.size() == 1) return text[0];
    PyErr_Format(PyExc_OverflowError, "%R takes more than one byte in UTF-8", value);
    throw python_error();
}

using Bytes = std::vector<unsigned char>;

int Caster<Bytes>::fit(Value value, bool deep) {
    if (is_buffer(value)) return !deep || std::strchr("bBc", format_in(value)) ? exact + 3 : no_fit;
    if (!(python::kind_of(value) & python::list_or_tuple) && !PyRange_Check(value)) return no_fit;
    return fit_sequence(value, deep, Caster<word>::fit, python::sequence, any_length) ? converted
                                                                                      : no_fit;
}

Bytes Caster<Bytes>::load(Value value, Call &call) {
    if (!fit(value, false)) python::mismatch(name(), value);
    if (!is_buffer(value) || !fit(value, true)) {
        const Bytes bytes = SequenceCaster<Bytes, unsigned char>::load(value, call);
        return load(cast(bytes, call), call);
    }
    const std::string_view text = load_text(value, call);
    return {text.begin(), text.end()};
}

Ref Caster<Bytes>::cast(const Bytes &bytes, Call &) {
    return Ref(
        PyBytes_FromStringAndSize(reinterpret_cast<const char *>(bytes.data()), bytes.size()));
}

}  // namespace bindweed
