// The way back into Python. A `Target` in `callbacks.py` stands for each callable.
#include "threads.hpp"

namespace bindweed {
namespace {

Name function_name{"function"}, failures_name{"failures"}, weak_name{"weak"};
Name target_for{"target_for"};

// A failure on a thread of the library's own belongs to the call that was given the callable.
Ref sent(Ref target, Call &call) {
    runtime->callbacks_exist = true;
    if (!call.failures) call.failures = Ref(PyList_New(0));
    if (PyObject_SetAttr(target, failures_name, call.failures) < 0) throw python_error();
    return target;
}

// Python hands the GIL round while a callback runs, but would not do so with the RuntimeLock.
Ref call_without_lock(Value function, Value arguments) {
#ifdef Py_GIL_DISABLED
    // Blocking suspends all of a thread's locks, and only the innermost is taken again.
    const Ref nobodys(PyList_New(0));
    const Exclusive innermost{Value(nobodys)};
    PyEval_RestoreThread(PyEval_SaveThread());
#endif
    return Ref(PyObject_CallObject(function, arguments));
}

void run_target(Value target, Call &call, const std::function<void(Refs &, Call &)> &write,
                const std::function<void(Value, Call &)> &read) {
    Refs arguments;
    write(arguments, call);
    const Ref function = function_name.in(target);
    const Ref result = call_without_lock(function, python::tuple_of(arguments));
    if (!read) return;
    try {
        read(result, call);
    } catch (...) {
        const Ref error = take_error();
        raise(python::call(python::attribute(target, "in_result"), {error}));
    }
    if (call.held.size())
        python::call(python::attribute(target, "keep_result"), {python::tuple_of(call.held)});
}

Value relay_function(Value self, Value raw) try {
    const auto relay = reinterpret_cast<Ref (*)(void *, Value)>(PyLong_AsVoidPtr(item(self, 0)));
    return relay(item(self, 1), raw).release();
} catch (...) {
    return set_exception(take_error()), nullptr;
}

}  // namespace

bool call_back(void *weak, const std::function<void(Refs &, Call &)> &write,
               const std::function<void(Value, Call &)> &read) {
    if (this_thread.call && this_thread.call->skips_callbacks) return false;
    const Thread outer = this_thread.call ? leave() : Thread{};
    bool has_result = false;
    python::with_gil([&] {
        Value type, value, traceback;
        PyErr_Fetch(&type, &value, &traceback);
        const Ref target(PyObject_CallNoArgs(static_cast<Value>(weak)));
        const Ref lender(object_of(runtime->new_anchor()));  // lent objects expire with it
        const Value owner = lender;
        Slot slot{};
        Call call;
        call.slot = &slot, call.owners = {1, &owner};
        try {
            if (target != Py_None) run_target(target, call, write, read), has_result = true;
        } catch (...) {
            const Ref error = take_error();
            if (outer.call && !outer.call->failures) outer.call->failures = Ref(PyList_New(0));
            if (outer.call) outer.call->skips_callbacks = true;
            const Ref failures =
                outer.call ? Ref::to(outer.call->failures) : failures_name.in(target);
            // The call closes the list when it ends, with a None.
            if (PyList_Size(failures) > 0 && PyList_GetItem(failures, 0) == Py_None)
                set_exception(error), PyErr_WriteUnraisable(function_name.in(target));
            else PyList_Append(failures, error);
        }
        runtime->invalidate(as<Cell>(lender));
        PyErr_Restore(type, value, traceback);
    });
    if (outer.call) enter(outer);
    return has_result;
}

int fit_callable(Value value) {
    return value == Py_None || PyCallable_Check(value) ? exact : no_fit;
}

std::pair<std::shared_ptr<void>, void *> load_target(Value value, Call &call) {
    const Ref target = sent(python::call(target_for.in(package), {value}), call);
    return {python::share(target), Value(weak_name.in(target))};
}

void *load_target_code(Value value, void *kind, Call &call, const std::function<Ref(Value)> &make) {
    if (value == Py_None || python::kind_of(value) & (python::pointer | python::cdata))
        return pointee<const void>.load(value, call);
    const Ref target =
        sent(python::call(target_for.in(package), {value, cast_integer(word(kind), 'Q')}), call);
    Ref closure = python::attribute(target, "closure");
    return use_span(closure == Py_None ? make(target) : std::move(closure), call);
}

void *load_closure(Value value, const std::string &c_type, Ref (*relay)(void *target, Value raw),
                   Call &call) {
    static PyMethodDef definition{"relay", relay_function, METH_VARARGS};
    return load_target_code(value, slot(relay), call, [&](Value target) {
        const Ref address = cast_integer(word(relay), 'Q');
        const Ref self(PyTuple_Pack(2, Value(address), Value(weak_name.in(target))));
        return ask("closure_for", {target, str(c_type), Ref(PyCFunction_New(&definition, self))});
    });
}

Methods load_methods(Value value, const char *path, Call &call) {
    require_object(value);
    Methods methods;
    for (Value target : Snapshot(ask("overrides_of", {value, str(path)}))) {
        runtime->callbacks_exist = true;
        call.held.add(Ref::to(target));
        methods.push_back(target == Py_None ? nullptr
                                            : python::share(weak_name.in(target)));
    }
    return methods;
}

}  // namespace bindweed
