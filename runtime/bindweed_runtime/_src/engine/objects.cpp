// The casters of objects.
#include "engine.hpp"

namespace bindweed {
namespace {

// How many steps lead from the box's class to the wanted one; negative if none do.
int distance(const Box &box, const void *tag) {
    for (int steps = 0; box.type->lineage[steps]; ++steps)
        if (box.type->lineage[steps] == tag) return steps;
    return -1;
}

// A closed object has no box, so only Python knows its class.
bool is_closed(Value value, const Wanted &wanted) {
    return is_object(value) && !as<Cell>(cell_in(value))->box
           && ask("is_instance", {value, str(wanted.type.path)}) == Py_True;
}

// The value whose conversions this thread is trying. It may be an item of another, to any depth.
class Converting {
public:
    explicit Converting(Value value) : outer_(current) {
        if (Py_EnterRecursiveCall(" while converting an argument")) throw python_error();
        current = value;
    }
    ~Converting() {
        current = outer_;
        if (!is_dying()) Py_LeaveRecursiveCall();
    }

    static inline thread_local Value current;

private:
    const Value outer_;
};

// How well the value converts to the class. As in C++, one conversion does not lead to another.
int fit_source(Value value, const Parameter *const *sources) {
    if (!sources || !*sources || value == Converting::current) return no_fit;
    const Converting converting(value);
    int best = no_fit;
    for (; *sources; ++sources) {
        if ((*sources)->fit(value, true) < exact) continue;
        best = std::max(best, *sources == &parameter<AnyText> ? last_resort : converted);
    }
    return best;
}

// The cell of an object that is made from the value.
[[gnu::cold]] Ref convert(Value value, const Wanted &wanted) {
    if (is_closed(value, wanted))
        python::raise(python::Error::value, "the " + wanted.name() + " object is closed");
    if (!fit_source(value, wanted.sources)) python::mismatch(wanted.name(), value);
    return cell_in(python::call(ask("class_at", {str(wanted.type.path)}), {value}));
}

[[gnu::cold]] void find_class(const Type &type) {
    type.python_class = ask("class_at", {str(type.path)}).release();
}

Value class_of(const Type &type) {
    if (!type.python_class) find_class(type);
    return static_cast<Value>(type.python_class.load());
}

// The cell, among `thing` and what that needs, which wraps the same C handle as the box.
Ref find_handle(Value thing, const Box &box, int depth) {
    if (is_cell(thing)) {
        const Box *other = as<Cell>(thing)->box;
        if (other && other->identity == box.identity && other->type == box.type)
            return Ref::to(thing);
        return depth > 0 ? find_handle(Ref(runtime->needs(thing, true)), box, depth - 1) : Ref();
    }
    if (Py_TYPE(thing) == runtime->span_type)
        return find_handle(as<Span>(thing)->owner, box, depth);
    for (Py_ssize_t i = 0; PyTuple_CheckExact(thing) && i < Py_SIZE(thing); ++i)
        if (Ref found = find_handle(item(thing, i), box, depth)) return found;
    return Ref();
}

}  // namespace

std::string name_in_package(const char *path) {
    return std::string(text_in(python::attribute(package, "name"))) + "." + path;
}

std::string Wanted::name() const { return name_in_package(type.path); }

int Wanted::fit(Value value) const {
    if (is_object(value)) {
        const Ref cell = cell_in(value);
        const Box *box = as<Cell>(cell)->box;
        if (box && for_writing && box->readonly) return no_fit;
        const int steps = box ? distance(*box, type.tag) : is_closed(value, *this) - 1;
        if (steps >= 0) return exact + std::max(20 - steps, 2) + for_writing;
    }
    return fit_source(value, sources);
}

void *Wanted::load(Value value, Call &call) const {
    const bool is_exact = Py_TYPE(value) == type.python_class.load(std::memory_order_relaxed);
    Cell *cell = is_exact || is_object(value) ? cell_of(value) : nullptr;
    if (!cell || !cell->box || (cell->box->type != &type && distance(*cell->box, type.tag) < 0)) {
        Py_XDECREF(object_of(cell));
        cell = as<Cell>(convert(value, *this).release());
    }
    Box *const box = cell->box;
    call.held.add(Ref(object_of(cell)));
    call.slot->box = box;
    call.slot->buffer = {box->object, Buffer::unknown, box->readonly};
    return object_in(box, type.tag, for_writing);
}

void *Wanted::take_over(Value value, Call &call, Overrides *(*overrides_of)(void *)) const {
    if (value == Py_None) return nullptr;
    if (!fit(value)) python::mismatch(name() + " | None", value);
    void *const object = load(value, call);
    Box &box = *call.slot->box;
    if (!box.owned)
        python::raise(python::Error::value, "this " + name() + " is not Python's to give away");
    if (as<Cell>(box.cell)->keepers)
        python::raise(python::Error::value,
                      "this " + name() + " is still needed by another object");
    if (call.is_dry_run) return nullptr;
    box.owned = false;
    if (Overrides *overrides = overrides_of(object))
        overrides->python_half = python::share(static_cast<Value>(box.cell));
    else box.object = nullptr;
    return object;
}

int Caster<AnyText>::fit(Value value, bool) {
    const bool is_bytes = is_buffer(value) && std::strchr("bBc", format_in(value));
    return PyUnicode_Check(value) || is_bytes ? exact : no_fit;
}

void require_object(Value value) {
    if (!is_object(value)) python::mismatch("a bound object", value);
}

Box *Caster<Box *>::load(Value cell, Call &call) {
    call.held.add(Ref::to(cell));
    return as<Cell>(cell)->box;
}

void python::hold(Box *box, const char *name, Value thing) {
    if (!box->cell) {
        const Value cls = class_of(*box->type);
        const auto destroy = std::exchange(box->destroy, [](Box *) {});  // it is still the caller's
        box->owns_cell = runtime->new_cell(box, cls);
        box->destroy = destroy;
        if (!box->owns_cell) throw python_error();
    }
    runtime->hold(as<Cell>(box->cell), name, thing, runtime->clock);
}

void drop_cell(Box *box) {
    python::with_gil([&] { python::drop(static_cast<Value>(box->cell)); });
}

Ref adopt(Boxed box, Call &call) {
    if (box->cell && !std::exchange(box->owns_cell, false))
        return Ref::to(static_cast<Value>(box.release()->cell));
    const Value cls = class_of(*box->type);
    const auto link = is_borrowed(box.get()) ? runtime->borrow_from : runtime->keep;
    Box *const given = box.release();
    Ref cell(object_of(given->cell ? as<Cell>(given->cell) : runtime->new_cell(given, cls)));
    for (Value owner : call.owners) link(as<Cell>(cell), owner);
    return cell;
}

Ref Caster<Boxed>::cast(Boxed box, Call &call) {
    if (!box) return python::none();
    if (box->cell && !box->owns_cell) return Ref::to(call.given[0]);  // a method returned `*this`
    if (box->wrapper) return Ref::to(static_cast<Value>(box->wrapper));  // of a Python subclass
    const Value cls = class_of(*box->type);
    Ref cell;
    for (std::size_t i = 0; box->identity && !cell && i < call.owners.size(); ++i)
        cell = find_handle(call.owners[i], *box, 3);
    if (!cell) cell = adopt(std::move(box), call);
    return Ref(runtime->new_object(cls, as<Cell>(cell)));
}

}  // namespace bindweed
