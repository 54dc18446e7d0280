// The functions of pointed_items.hpp.
#include "engine.hpp"
// Python's headers must come first.
#include <bindweed/casters/pointed_items.hpp>

namespace bindweed {

// From a destructor, so an exception may be set already, and none may be raised.
void write_back(Value sequence, bool are_pointers, Items<Value> held,
                const std::function<void(Refs &, Call &)> &cast_all) {
    if (is_dying()) return;
    Value type, error, traceback;
    PyErr_Fetch(&type, &error, &traceback);
    try {
        Call call;
        Refs items;
        call.owners = held;
        cast_all(items, call);
        python::call(helper("sequences", "write_back"),
                     {sequence, python::dict_of(items), are_pointers ? Py_True : Py_False});
    } catch (const python_error &) {
        PyErr_WriteUnraisable(sequence);
    }
    PyErr_Restore(type, error, traceback);
}

void *load_records(Value array, const Wanted &wanted, Call &call) {
    const Ref cls = ask("class_at", {str(wanted.type.path)});
    const Value for_writing = wanted.for_writing ? Py_True : Py_False;
    return use_span(python::call(helper("records", "span_of"), {array, cls, for_writing}), call);
}

}  // namespace bindweed
