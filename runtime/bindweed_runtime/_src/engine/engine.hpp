// What the files of the engine share. Each package links a copy of the engine.
#pragma once

#include <runtime.hpp>
// Python's headers must come first.
#include <algorithm>
#include <thread>

#include <bindweed/bindweed.hpp>

namespace bindweed {

inline Value package;  // the `Package` in Python
inline Value kinds;    // the `python::Kind` of each class

// Calls a method of the package.
inline Ref ask(const char *method, std::initializer_list<Value> arguments) {
    return python::call(python::attribute(package, method), arguments);
}

inline Ref str(std::string_view text) { return cast_text(text); }
// Python's cache of attributes knows a name by its address, so a new str would miss and fill it.
inline Ref intern(const char *name) { return Ref(PyUnicode_InternFromString(name)); }
inline Value item(Value tuple, Py_ssize_t index) { return PyTuple_GetItem(tuple, index); }
inline Ref cell_in(Value object) { return Ref(object_of(cell_of(object))); }

// A name that is interned once, for where even that takes too long.
struct Name {
    const char *text;
    std::atomic<Value> interned{nullptr};

    operator Value() { return interned ? interned.load() : interned = intern(text).release(); }
    Ref in(Value owner) { return Ref(PyObject_GetAttr(owner, *this)); }
};

// The vectorcall protocol (PEP 590). It joined the limited API in 3.12, unchanged from 3.11.
using Vectorcall = Value (*)(Value, const Value *, std::size_t, Value);

// python.cpp
Ref look_up(Value dict, Value key);  // in a subclass of dict with a `__missing__`

// function.cpp
inline Value function_type;
Value call_function(Value function, const Value *values, std::size_t flags, Value keywords);

// construction.cpp
Value speed_up_class(Value, Value cls);

// text.cpp
bool is_buffer(Value value);
std::string_view text_in(Value text);  // of bytes or a str; null for a str that is no UTF-8

// callbacks.cpp: the code through which C calls the value. `make` gives a Target its span of that.
void *load_target_code(Value value, void *kind, Call &call, const std::function<Ref(Value)> &make);

// pointers.cpp
char format_in(Value buffer_or_pointer);
void *use_span(Ref span, Call &call);

// objects.cpp
Ref adopt(Boxed box, Call &call);  // gives the cell
std::string name_in_package(const char *path);

// threads.cpp
void *run_in_flight(ShimFunction function, Slot *slots, Call &call, bool releases_gil);
inline std::atomic<std::thread::id> exiting_thread{std::thread::id()};

// Whether Python is ending this daemon thread, which then has no GIL.
inline bool is_dying() {
    const std::thread::id exiting = exiting_thread;
    return exiting != std::thread::id() && !Py_IsInitialized()
           && exiting != std::this_thread::get_id();
}

// errors.cpp
Ref take_error();  // for a `catch (...)`: the exception, as Python's
void set_exception(Value error);
[[noreturn]] void raise(Value error);

}  // namespace bindweed
