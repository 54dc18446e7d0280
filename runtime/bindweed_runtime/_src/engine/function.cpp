// Function: the Python callable for all the overloads of one name. It chooses among them, and
// leaves its attributes and the wording of errors to its `Overloads` in `functions.py`.
#include "overload.hpp"

namespace bindweed {
namespace {

constexpr unsigned has_vectorcall = 1U << 11;

// The overloads that take a certain count of arguments.
struct Candidates {
    std::vector<const Overload *> all;
    bool need_ranking = false;
    std::size_t alike = 0;             // so many arguments at the start cannot tell them apart
    const Overload *direct = nullptr;  // if positional arguments need no choosing or arranging
};

struct Table {
    std::vector<Overload> overloads;
    std::vector<Candidates> by_count;
    bool is_operator;  // so an operand that does not fit is no error
};

// It is never freed, as it and its `overloads` refer to each other unseen by the collector.
struct Function {
    PyObject_HEAD Vectorcall vectorcall;
    Value overloads;
    std::atomic<const Table *> table;  // read at the first call, to keep the import quick
};

Value method_type;

Candidates candidates_for(const Table &table, std::size_t count) {
    Candidates found;
    // A wrapper takes anything, so only the rank can tell that it does not fit.
    bool need_screening = table.is_operator;
    for (const Overload &each : table.overloads) {
        if (count < each.required || count > each.size) continue;
        found.all.push_back(&each);
        need_screening |= each.wrapper && table.overloads.size() > 1;
    }
    found.need_ranking = need_screening || found.all.size() > 1;
    if (need_screening || found.all.empty()) return found;
    const Overload &first = *found.all[0];
    const auto agrees = [&](const Overload *other) {
        return other->arguments[found.alike].caster.fit == first.arguments[found.alike].caster.fit;
    };
    while (found.alike < count && std::all_of(found.all.begin(), found.all.end(), agrees))
        ++found.alike;
    if (!found.need_ranking && first.size == count && !first.wrapper) found.direct = &first;
    return found;
}

[[gnu::cold]] const Table &read_table(Function &self) {
    auto table = std::make_unique<Table>();
    std::size_t most = 0;
    for (Value each : Snapshot(python::call(python::attribute(self.overloads, "describe"), {})))
        most = std::max(most, table->overloads.emplace_back(each).size);
    table->is_operator = python::attribute(self.overloads, "is_operator") == Py_True;
    for (std::size_t count = 0; count <= most; ++count)
        table->by_count.push_back(candidates_for(*table, count));
    return *(self.table = table.release());
}

// The arguments as vectorcall passes them: the values of the keywords follow the others.
struct Given {
    const Value *values;
    std::size_t count;
    Value keywords;
    std::size_t total = count + (keywords ? Py_SIZE(keywords) : 0);

    bool suit(const Overload &overload, Value *places) const {
        return overload.arrange(values, count, keywords, places);
    }
};

// Items are looked at only if that takes more than a glance to decide.
const Overload *choose(const Candidates &candidates, const Given &given, Value *places,
                       bool deep = false) {
    const Overload *best = nullptr;
    long best_rank = 0, fitting = 0;
    const std::size_t start = std::min(candidates.alike, given.count);
    for (const Overload *each : candidates.all) {
        if (given.keywords && !given.suit(*each, places)) continue;
        const long rank = given.keywords ? each->rank({each->size, places}, start, deep)
                                         : each->rank({given.count, given.values}, start, deep);
        fitting += rank > 0;
        if (rank > best_rank) best = each, best_rank = rank;
    }
    return fitting > 1 && !deep ? choose(candidates, given, places, true) : best;
}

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
        return Ref(call_function(object_of(&self), given.values, given.count, keywords));
    if (table.is_operator) return Ref::to(Py_NotImplemented);
    for (const Overload &overload : table.overloads) {
        Refs types;
        for (const Overload::Argument &each : overload.arguments)
            types.add(str(each.caster.name()));
        signatures.add(python::tuple_of(types));
    }
    const Ref values = python::tuple_of({given.count + names.size(), given.values});
    raise(python::call(python::attribute(self.overloads, "no_match"),
                       {values, keywords, python::tuple_of(signatures), nearest_error}));
}

// For a `catch`, where an argument could not be loaded. Then perhaps no overload fits at all.
[[gnu::cold]] Ref not_loaded(Function &self, const Table &table, const Overload &overload,
                             const Given &given) {
    const Ref error = take_error();
    std::vector<Value> places(overload.size);
    given.suit(overload, places.data());
    if (overload.rank({places.size(), places.data()}, 0, true)) raise(error);
    return no_match(self, table, given, error);
}

[[gnu::always_inline]] inline Ref call_overload(Function &self, const Table &table,
                                                const Overload &overload, const Given &given,
                                                const Value *places) {
    bool has_loaded = false;
    try {
        return overload.call(places, has_loaded);
    } catch (const python_error &) {
        if (has_loaded || (table.overloads.size() == 1 && !table.is_operator)) throw;
        return not_loaded(self, table, overload, given);
    }
}

[[gnu::noinline]] Ref arrange_and_call(Function &self, const Table &table, const Given &given) {
    Value *const places = as<Value>(alloca(table.by_count.size() * sizeof(Value)));
    const Overload *overload = nullptr;
    if (given.total < table.by_count.size()) {
        const Candidates &candidates = table.by_count[given.total];
        if (candidates.need_ranking) overload = choose(candidates, given, places);
        else if (!candidates.all.empty()) overload = candidates.all[0];
    }
    if (!overload || !given.suit(*overload, places)) return no_match(self, table, given, Py_None);
    for (std::size_t i = given.count; i < overload->size; ++i)
        if (!places[i]) places[i] = overload->arguments[i].default_value;
    if (!overload->wrapper) return call_overload(self, table, *overload, given, places);
    return Ref(PyObject_CallObject(overload->wrapper, python::tuple_of({overload->size, places})));
}

}  // namespace

Value call_function(Value object, const Value *values, std::size_t flags, Value keywords) try {
    const RuntimeLock guard;
    Function &self = *as<Function>(object);
    const Table *known = self.table.load(std::memory_order_acquire);
    const Table &table = known ? *known : read_table(self);
    const std::size_t count = flags & (SIZE_MAX >> 1);
    const Overload *overload =
        keywords || count >= table.by_count.size() ? nullptr : table.by_count[count].direct;
    if (!overload) return arrange_and_call(self, table, {values, count, keywords}).release();
    return call_overload(self, table, *overload, {values, count, nullptr}, values).release();
} catch (...) {
    return set_exception(take_error()), nullptr;
}

namespace {

// Only `f.__call__(...)` comes this way.
Value call_with_tuple(Value self, Value arguments, Value keywords) try {
    Snapshot values(arguments);
    const Ref names = keywords ? Ref(PySequence_Tuple(keywords)) : Ref();
    if (keywords)
        for (Value each : Snapshot(Ref(PyDict_Values(keywords)))) values.add(Ref::to(each));
    return call_function(self, values.begin(), Py_SIZE(arguments), names);
} catch (...) {
    return set_exception(take_error()), nullptr;
}

Value function_new(PyTypeObject *type, Value arguments, Value) {
    Function *self = as<Function>(PyType_GenericAlloc(type, 0));
    if (self) self->vectorcall = call_function, self->overloads = PySequence_GetItem(arguments, 0);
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
    const RuntimeLock guard;
    Call call;
    call.owners = {std::size_t(count - 3), values + 3};
    const Type &type = *static_cast<Type *>(PyLong_AsVoidPtr(values[0]));
    return cast(make_box(PyLong_AsVoidPtr(values[1]), type, delete_box, values[2] == Py_True), call)
        .release();
} catch (...) {
    return set_exception(take_error()), nullptr;
}

PyMethodDef for_package[] = {{"object_at", method(object_at), METH_FASTCALL},
                             {"speed_up_class", speed_up_class, METH_O}};
PyMethodDef methods[] = {{"__reduce__", reduce, METH_NOARGS}, {}};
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
    runtime = reinterpret_cast<Runtime *>(shared);
    python::with_gil([&] {
        package = Py_NewRef(reinterpret_cast<Value>(owner));
        kinds = python::attribute(package, "kinds").release();
        method_type = python::import("types", "MethodType").release();
        function_type = Ref(PyType_FromSpec(&spec)).release();
        PyObject_SetAttrString(package, "Function", function_type);
        for (PyMethodDef &each : for_package)
            PyObject_SetAttrString(package, each.ml_name, Ref(PyCFunction_New(&each, nullptr)));
    });
    return 0;
} catch (const bindweed::python_error &) {
    return -1;
}
