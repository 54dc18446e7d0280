// C++ exceptions as Python's, and the messages for arguments that do not suit.
#include <cxxabi.h>

#include "engine.hpp"

namespace bindweed {

void *caught() {
    // Python ends a daemon thread with an exception that is not C++'s, and that must go on.
    if (!std::current_exception()) throw;
    return new std::exception_ptr(std::current_exception());
}

void set_exception(Value error) { PyErr_SetObject(object_of(Py_TYPE(error)), error); }

void raise(Value error) {
    set_exception(error);
    throw python_error();
}

Ref make_exception(const char *path, const char *message, std::initializer_list<Value> fields) {
    return ask("exception_at", {str(path), str(message ? message : ""),
                                python::tuple_of({fields.size(), fields.begin()})});
}

Ref take_error() {
    const auto set = [](Value kind, const char *message) {
        const std::string_view text = message ? message : "";
        PyErr_SetObject(kind,
                        Ref(PyUnicode_DecodeUTF8(text.data(), text.size(), "surrogateescape")));
    };
    if (!std::current_exception()) throw;
    try {
        try {
            Call call;
            if (Ref bound = PyErr_Occurred() ? Ref() : bound_exception(call)) return bound;
            throw;
        } catch (const wrong_type &error) {
            set(PyExc_TypeError, error.what());
        } catch (const overflow &error) {
            set(PyExc_OverflowError, error.what());
        } catch (const std::invalid_argument &error) {
            set(PyExc_ValueError, error.what());
        } catch (const std::out_of_range &error) {
            set(PyExc_IndexError, error.what());
        } catch (const std::bad_alloc &error) {
            set(PyExc_MemoryError, error.what());
        } catch (const std::exception &error) {
            set(PyExc_RuntimeError, error.what());
        } catch (const char *message) {
            set(PyExc_RuntimeError, message);
        }
    } catch (const python_error &) {
    } catch (...) {
        if (!std::current_exception()) throw;
        const char *mangled = abi::__cxa_current_exception_type()->name();
        char *name = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
        PyErr_Format(PyExc_RuntimeError, "C++ threw %s", name ? name : "something");
        std::free(name);
    }
    Value type, error, traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return Ref(error);
}

namespace python {

void raise(Error error, const std::string &message) {
    const Value kinds[] = {PyExc_TypeError, PyExc_ValueError, PyExc_OverflowError};
    PyErr_SetObject(kinds[int(error)], str(message));
    throw python_error();
}

void mismatch(const std::string &expected, Value given) {
    bindweed::raise(ask("mismatch", {str(expected), given}));
}

void blame(const char *part, std::size_t index, Value key) {
    const Ref error = take_error();
    bindweed::raise(
        ask("in_item", {error, str(part), key ? Ref::to(key) : cast_integer(index, 'Q')}));
}

}  // namespace python
}  // namespace bindweed
