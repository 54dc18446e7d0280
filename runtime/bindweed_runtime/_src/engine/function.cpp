// Function: the Python callable for all the overloads of one name. It chooses among them, and
// leaves its attributes and the wording of errors to its `Overloads` in `functions.py`.
#include "overload.hpp"

namespace bindweed {
namespace {

// The vectorcall protocol (PEP 590). It joined the limited API in 3.12, unchanged from 3.11.
using Vectorcall = Value (*)(Value, const Value *, std::size_t, Value);
constexpr unsigned has_vectorcall = 1U << 11;

struct Table {
    std::vector<Overload> overloads;
    std::size_t most_arguments = 0;
    bool is_operator;
    bool is_ranked;  // also a lone operator, as an operand that does not fit it is no error
};

// It lasts as long as its module.
struct Function {
    PyObject_HEAD Vectorcall vectorcall;
    Value overloads;
    std::atomic<const Table *> table;  // read at the first call, to keep the import quick
};

Value method_type;

[[gnu::cold]] const Table &read_table(Function &self) {
    auto table = std::make_unique<Table>();
    for (Value each : Snapshot(python::call(python::attribute(self.overloads, "describe"), {}))) {
        const Overload &overload = table->overloads.emplace_back(each);
        table->most_arguments = std::max(table->most_arguments, overload.size);
    }
    table->is_operator = python::attribute(self.overloads, "is_operator") == Py_True;
    table->is_ranked = table->is_operator || table->overloads.size() > 1;
    return *(self.table = table.release());
}

// The arguments as vectorcall passes them: the values of the keywords follow the others.
struct Given {
    const Value *values;
    std::size_t count;
    Value keywords;

    bool suit(const Overload &overload, Value *places) const {
        return overload.arrange(values, count, keywords, places);
    }
};

// Items are looked at only if that takes more than a glance to decide.
const Overload *choose(const Table &table, const Given &given, Value *places, bool deep = false) {
    const Overload *best = nullptr;
    Value *const trial = places + table.most_arguments;
    long best_rank = 0, candidates = 0;
    for (const Overload &each : table.overloads) {
        const long rank = given.suit(each, trial) ? each.rank(trial, deep) : 0;
        candidates += rank > 0;
        if (rank <= best_rank) continue;
        best = &each, best_rank = rank;
        for (std::size_t i = 0; i < each.size; ++i) places[i] = trial[i];
    }
    return candidates > 1 && !deep ? choose(table, given, places, true) : best;
}

[[gnu::always_inline]] inline Ref call_overload(const Overload &overload, const Value *places,
                                                bool &has_loaded) {
    if (!overload.wrapper) return overload.call(places, has_loaded);
    has_loaded = true;
    return Ref(PyObject_CallObject(overload.wrapper, python::tuple_of({overload.size, places})));
}

Value vectorcall(Value self, const Value *values, std::size_t flags, Value keywords);

// Raises, unless it is an operator or the keywords were only spelled with other str objects.
[[gnu::cold]] Ref no_match(Function &self, const Table &table, const Given &given,
                           Value nearest_error) {
    Refs names, signatures;
    bool was_interned = true;
    for (Py_ssize_t i = 0; given.keywords && i < Py_SIZE(given.keywords); ++i) {
        Value name = PyUnicode_FromObject(item(given.keywords, i));
        PyUnicode_InternInPlace(&name);
        was_interned &= name == item(given.keywords, i);
        names.add(Ref(name));
    }
    const Ref keywords = python::tuple_of(names);
    if (!was_interned)
        return Ref(vectorcall(object_of(&self), given.values, given.count, keywords));
    if (table.is_operator) return Ref::to(Py_NotImplemented);
    for (const Overload &overload : table.overloads) {
        Refs types;
        for (const Overload::Argument &each : overload.arguments)
            types.add(str(each.caster->name()));
        signatures.add(python::tuple_of(types));
    }
    const Ref values = python::tuple_of({given.count + names.size(), given.values});
    raise(python::call(python::attribute(self.overloads, "no_match"),
                       {values, keywords, python::tuple_of(signatures), nearest_error}));
}

[[gnu::noinline]] Ref choose_and_call(Function &self, const Table &table, const Given &given) {
    Value *const places = static_cast<Value *>(alloca(2 * table.most_arguments * sizeof(Value)));
    const Overload *overload = table.is_ranked ? choose(table, given, places) : &table.overloads[0];
    if (table.is_ranked ? !overload : !given.suit(*overload, places))
        return no_match(self, table, given, Py_None);
    for (std::size_t i = given.count; i < overload->size; ++i)
        if (!places[i]) places[i] = overload->arguments[i].default_value;
    bool has_loaded = false;
    try {
        return call_overload(*overload, places, has_loaded);
    } catch (const python_error &) {
        if (has_loaded || !table.is_ranked) throw;
        const Ref error = take_error();
        if (given.suit(*overload, places) && overload->rank(places, true)) raise(error);
        return no_match(self, table, given, error);
    }
}

Value vectorcall(Value object, const Value *values, std::size_t flags, Value keywords) try {
    Function &self = *as<Function>(object);
    const Table *known = self.table.load(std::memory_order_acquire);
    const Table &table = known ? *known : read_table(self);
    const std::size_t count = flags & (SIZE_MAX >> 1);
    if (keywords || table.is_ranked || count != table.most_arguments)
        return choose_and_call(self, table, {values, count, keywords}).release();
    bool has_loaded;
    return call_overload(table.overloads[0], values, has_loaded).release();
} catch (...) {
    return set_exception(take_error()), nullptr;
}

// Only `f.__call__(...)` comes this way.
Value call_with_tuple(Value self, Value arguments, Value keywords) try {
    Snapshot values(arguments);
    const Ref names = keywords ? Ref(PySequence_Tuple(keywords)) : Ref();
    if (keywords)
        for (Value each : Snapshot(Ref(PyDict_Values(keywords)))) values.add(Ref::to(each));
    return vectorcall(self, values.begin(), Py_SIZE(arguments), names);
} catch (...) {
    return set_exception(take_error()), nullptr;
}

Value function_new(PyTypeObject *type, Value arguments, Value) {
    Function *self = as<Function>(PyType_GenericAlloc(type, 0));
    if (self) self->vectorcall = vectorcall, self->overloads = PySequence_GetItem(arguments, 0);
    return self && self->overloads ? object_of(self) : nullptr;
}

Value bind(Value self, Value instance, Value) {
    if (!instance || instance == Py_None) return Py_NewRef(self);
    return PyObject_CallFunctionObjArgs(method_type, self, instance, nullptr);
}

Value overloads_of(Value self) { return as<Function>(self)->overloads; }

// For help() and inspect, its name, docstring and the rest are those of its declaration.
Value get_attribute(Value self, Value name) {
    for (const char *own : {"__class__", "__call__", "__get__", "__reduce__", "__reduce_ex__"})
        if (PyUnicode_CompareWithASCIIString(name, own) == 0)
            return PyObject_GenericGetAttr(self, name);
    return PyObject_GetAttr(overloads_of(self), name);
}

int set_attribute(Value self, Value name, Value value) {
    return PyObject_SetAttr(overloads_of(self), name, value);
}

Value repr(Value self) { return PyObject_Repr(overloads_of(self)); }
Value get_doc(Value self, void *) { return PyObject_GetAttrString(self, "__doc__"); }
Value reduce(Value self, Value) { return PyObject_GetAttrString(self, "__qualname__"); }

// object_at(type, address, readonly, *owners): the object at an address, borrowed from the owners.
Value object_at(Value, const Value *values, Py_ssize_t count) try {
    Call call;
    call.owners = {std::size_t(count - 3), values + 3};
    const Type &type = *static_cast<Type *>(PyLong_AsVoidPtr(values[0]));
    return cast(make_box(PyLong_AsVoidPtr(values[1]), type, delete_box, values[2] == Py_True), call)
        .release();
} catch (...) {
    return set_exception(take_error()), nullptr;
}

PyMethodDef methods[] = {{"__reduce__", reduce, METH_NOARGS},
                         {"object_at", method(object_at), METH_FASTCALL | METH_STATIC},
                         {}};
PyGetSetDef properties[] = {{"__doc__", get_doc}, {}};  // pydoc looks here
PyMemberDef members[] = {
    {"__vectorcalloffset__", T_PYSSIZET, offsetof(Function, vectorcall), READONLY}, {}};
PyType_Slot slots[] = {
    {Py_tp_new, slot(function_new)},
    {Py_tp_call, slot(call_with_tuple)},
    {Py_tp_descr_get, slot(bind)},
    {Py_tp_repr, slot(repr)},
    {Py_tp_getattro, slot(get_attribute)},
    {Py_tp_setattro, slot(set_attribute)},
    {Py_tp_methods, methods},
    {Py_tp_members, members},
    {Py_tp_getset, properties},
    {},
};
PyType_Spec spec{"bindweed_runtime._native.Function", sizeof(Function), 0,
                 Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_METHOD_DESCRIPTOR | has_vectorcall, slots};

}  // namespace

Ref cast_function(Boxed box, ShimFunction function, Call &call) {
    std::size_t count = 0;
    while (static_cast<Signature *>(function(nullptr))->parameters[count]) ++count;
    return ask("returned_function", {adopt(std::move(box), call), cast_integer(word(function), 'Q'),
                                     cast_integer(count, 'Q')});
}

}  // namespace bindweed

// Gives the package its `Function`.
extern "C" int bindweed_start(std::uintptr_t shared, std::uintptr_t owner) try {
    using namespace bindweed;
    python::with_gil([&] {
        runtime = reinterpret_cast<Runtime *>(shared);
        package = Py_NewRef(reinterpret_cast<Value>(owner));
        kinds = python::attribute(package, "kinds").release();
        method_type = python::import("types", "MethodType").release();
        PyObject_SetAttrString(package, "Function", Ref(PyType_FromSpec(&spec)));
    });
    return 0;
} catch (const bindweed::python_error &) {
    return -1;
}
