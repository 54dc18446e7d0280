// The one way that every call takes: load the arguments, run the shim function, cast the results.
#include "overload.hpp"

namespace bindweed {
namespace {

// The state of one call.
class Frame : Call {
public:
    Frame(const Overload &overload, const Value *places, Slot *slots)
        : overload_(overload), places_(places), slots_(slots), end_(slots) {
        given = places, is_dry_run = true;
    }

    [[gnu::always_inline]] ~Frame() {
        for (Slot *each = slots_; each != end_; ++each)
            if (each->destroy) each->destroy(each->value);
        if (failures) close_failures();
    }

    [[gnu::always_inline]] void load_arguments() {
        const Value *place = places_;
        Slot *next = slots_;
        for (const Overload::Argument &argument : overload_.arguments)
            end_ = next + 1, load(argument, *place++, *next++);
        results_ = next, end_ = slots_ + overload_.slot_count;
        for (; next != end_; ++next) next->destroy = nullptr;
    }

    [[gnu::always_inline]] Ref finish() {
        is_dry_run = false;
        return overload_.has_lifetimes ? finish_with_lifetimes() : results_of(run_shim(), 0);
    }

    // An object is given away last, when nothing else can be refused.
    [[gnu::cold]] void give_away() {
        for (std::size_t i = 0; i < overload_.size; ++i) {
            if (!overload_.arguments[i].gives_away) continue;
            if (slots_[i].destroy) slots_[i].destroy(slots_[i].value);
            is_dry_run = false, load(overload_.arguments[i], places_[i], slots_[i]);
        }
    }

private:
    [[gnu::always_inline]] void *run_shim() {
        // Only a callback needs to know of a call that keeps the GIL.
        if (!overload_.releases_gil && !runtime->callbacks_exist) return overload_.function(slots_);
        return run_in_flight(overload_.function, slots_, *this, overload_.releases_gil);
    }

    bool has_failed(void *error) const { return error || (failures && Py_SIZE(Value(failures))); }

    [[gnu::always_inline]] Ref results_of(void *error, std::uint64_t start) {
        if (has_failed(error)) fail(static_cast<std::exception_ptr *>(error));
        if (overload_.only_result) return overload_.only_result(*results_, *this);
        return overload_.constructs ? construct(start) : cast_results();
    }

    [[gnu::noinline]] Ref finish_with_lifetimes() {
        keep_before();
        const std::uint64_t start = runtime->clock;
        void *const error = run_shim();
        Refs kept;
        keep_after(has_failed(error), start, kept);
        for (std::size_t i = 0; i < overload_.size; ++i)
            if (overload_.arguments[i].gives_away) close_if_taken(i);
        owners = kept;
        return results_of(error, start);
    }

    // A None in their place tells a later callback that no call waits for its failure.
    [[gnu::cold]] void close_failures() {
        if (is_dying()) return;
        PyList_SetSlice(failures, 0, PY_SSIZE_T_MAX, nullptr);
        PyList_Append(failures, Py_None);
    }

    Ref tell(const char *method, std::initializer_list<Value> arguments) const {
        return python::call(python::attribute(overload_.declaration, method), arguments);
    }

    Ref as_tuple() const { return python::tuple_of({overload_.size, places_}); }

    [[gnu::always_inline]] void load(const Overload::Argument &argument, Value value, Slot &into) {
        slot = &into;
        into.value = nullptr, into.destroy = nullptr, into.box = nullptr, into.buffer = {};
        into.held_start = held.size();
        try {
            if (!argument.is_screened || passes(argument, value))
                argument.caster.load(value, *this);
        } catch (...) {
            const Ref error = take_error();
            raise(tell("in_argument", {error, cast_integer(slot - slots_, 'Q'), as_tuple()}));
        }
        into.held_end = held.size();
    }

    // False for an argument that is left to its default in C++.
    static bool passes(const Overload::Argument &argument, Value value) {
        if (argument.refuses_none && value == Py_None)
            python::raise(python::Error::type, "it must not be None");
        return value != runtime->omitted || argument.default_value != runtime->omitted;
    }

    Items<Value> held_for(int index) const {
        const Slot &slot = slots_[index];
        return {slot.held_end - slot.held_start, held.begin() + slot.held_start};
    }

    // An object stands for its cell, and any other argument for the objects and buffers in it.
    Ref thing_for(const Lifetime &lifetime) const {
        const Items<Value> all = held_for(lifetime.kept);
        const bool is_one =
            all.size() == 1 && (!is_cell(all[0]) || is_object(places_[lifetime.kept]));
        Ref thing = is_one ? Ref::to(all[0]) : python::tuple_of(all);
        if (lifetime.how == Lifetime::reads)
            return Ref(runtime->held(as<Cell>(thing), lifetime.name.c_str()));
        if (lifetime.how != Lifetime::inherits && lifetime.how != Lifetime::copies) return thing;
        return Ref(runtime->needs(thing, lifetime.how == Lifetime::copies));
    }

    template <class Visit> void for_each_cell(int index, const Visit &visit) const {
        for (Value each : held_for(index))
            if (is_cell(each)) visit(as<Cell>(each));
    }

    // Before the call, as one that fails may have stored the pointer all the same.
    void keep_before() {
        for (const Lifetime &each : overload_.lifetimes) {
            if (each.keeper == the_module) ask("keep_forever", {thing_for(each)});
            if (each.keeper < 0 || each.how >= Lifetime::holds) continue;
            for_each_cell(each.keeper, [&](Cell *cell) { runtime->keep(cell, thing_for(each)); });
        }
    }

    // Gives what the results must keep.
    void keep_after(bool has_failed, std::uint64_t start, Refs &kept) {
        for (const Lifetime &each : overload_.lifetimes) {
            const bool holds = each.how == Lifetime::holds;
            if (each.how == Lifetime::invalidates) for_each_cell(each.kept, runtime->invalidate);
            else if (each.keeper == the_result && !(holds && overload_.constructs))
                kept.add(thing_for(each));
            else if (each.keeper >= 0 && holds && (!has_failed || failures))
                for_each_cell(each.keeper, [&](Cell *cell) {
                    runtime->hold(cell, each.name.c_str(), thing_for(each), has_failed ? 0 : start);
                });
        }
    }

    // Once a function has taken an object, what the object needed may go too.
    void close_if_taken(std::size_t index) {
        if (slots_[index].box && !slots_[index].box->object && is_object(places_[index]))
            set_cell(places_[index], runtime->closed_cell);
    }

    [[noreturn]] void fail(std::exception_ptr *caught) {
        const std::unique_ptr<std::exception_ptr> owned(caught);
        if (failures && Py_SIZE(Value(failures))) raise(PyList_GetItem(failures, 0));
        const Ref arguments = as_tuple();
        try {
            std::rethrow_exception(*caught);
        } catch (const refusal &) {
            raise(tell("failed", {take_error(), arguments, Py_True}));
        } catch (...) {
            raise(tell("failed", {take_error(), arguments, Py_False}));
        }
    }

    [[gnu::noinline]] Ref construct(std::uint64_t start) {
        const Value self = places_[0];
        Boxed &box = results_->get<Boxed>();
        const bool is_overridden = box->overridden && !box->cell;
        const Ref cell = adopt(std::move(box), *this);
        if (is_overridden) as<Cell>(cell)->box->wrapper = Py_NewRef(self);
        for (const Lifetime &each : overload_.lifetimes)
            if (each.keeper == the_result && each.how == Lifetime::holds)
                runtime->hold(as<Cell>(cell), each.name.c_str(), thing_for(each), start);
        set_cell(self, as<Cell>(cell));
        return python::none();
    }

    [[gnu::noinline]] Ref cast_results() {
        const std::vector<Result> &results = overload_.results;
        const std::vector<word> &success = overload_.success;
        if (results.empty()) return python::none();
        Refs all;
        for (std::size_t i = 0; i < results.size(); ++i) all.add(results[i](results_[i], *this));
        if (!success.empty() && !is_success(all[0]))
            raise(tell("bad_status", {all[0], as_tuple()}));
        const std::size_t first = success.size() == 1;  // the only good status would say nothing
        const Items<Value> returned{all.size() - first, all.begin() + first};
        if (returned.size() > 1) return python::tuple_of(returned);
        return Ref::to(returned.size() ? returned[0] : Py_None);
    }

    bool is_success(Value status) const {
        int overflow = 1;
        const word code =
            PyLong_Check(status) ? PyLong_AsLongLongAndOverflow(status, &overflow) : 0;
        return !overflow && std::count(overload_.success.begin(), overload_.success.end(), code);
    }

    const Overload &overload_;
    const Value *const places_;
    Slot *const slots_;
    Slot *results_;
    Slot *end_;  // of the slots that are in use
};

Value unless_none(Value value) { return value == Py_None ? nullptr : value; }

}  // namespace

Overload::Overload(Value description) {
    Value given, rules, statuses;
    int releases, makes, yields;
    if (!PyArg_ParseTuple(description, "OOKOOOppp", &declaration, &wrapper, &function, &given,
                          &rules, &statuses, &releases, &makes, &yields))
        throw python_error();
    wrapper = unless_none(wrapper), releases_gil = releases, constructs = makes;
    is_fallback = yields;
    const Signature &signature = *static_cast<Signature *>(function(nullptr));
    for (const Parameter *const *each = signature.parameters; *each; ++each) {
        const Value row = Ref(PySequence_GetItem(given, arguments.size()));
        const Value fallback = Py_SIZE(item(row, 1)) ? item(item(row, 1), 0) : nullptr;
        const bool refuses_none = item(row, 2) == Py_True;
        arguments.push_back({**each, unless_none(item(row, 0)), fallback, refuses_none,
                             item(row, 3) == Py_True,
                             refuses_none || fallback == runtime->omitted});
        gives_away |= arguments.back().gives_away;
        if (!fallback) required = arguments.size();
    }
    for (const Result *each = signature.results; *each; ++each) results.push_back(*each);
    for (Value row : Snapshot(rules)) {
        const auto number = [&](int index) { return int(PyLong_AsLong(item(row, index))); };
        lifetimes.push_back({number(0), number(1), number(2), std::string(text_in(item(row, 3)))});
    }
    for (Value status : Snapshot(statuses)) success.push_back(load_integer(status, 'q'));
    size = arguments.size(), slot_count = size + results.size();
    has_lifetimes = gives_away || !lifetimes.empty();
    only_result = results.size() == 1 && success.empty() && !constructs ? results[0] : nullptr;
    Py_INCREF(description);
}

bool Overload::arrange(const Value *given, std::size_t count, Value keywords, Value *places) const {
    const std::size_t named = keywords ? Py_SIZE(keywords) : 0;
    for (std::size_t i = 0; i < size; ++i) places[i] = i < count ? given[i] : nullptr;
    for (std::size_t k = 0; k < named; ++k) {
        const Value name = item(keywords, k);
        std::size_t i = count;
        while (i < size && arguments[i].name != name) ++i;
        if (i == size) return false;
        places[i] = given[count + k];
    }
    for (std::size_t i = count; i < size; ++i)
        if (!places[i] && !arguments[i].default_value) return false;
    return true;
}

long Overload::rank(Items<Value> places, std::size_t start, bool deep) const {
    constexpr long conversion = 1 << 20;  // fewer conversions outweigh any sum of fits
    constexpr long last = conversion * conversion;
    long rank = (conversion - is_fallback) * last;
    for (std::size_t i = start; i < places.size(); ++i) {
        if (!places[i] || places[i] == runtime->omitted) continue;
        const int fit = arguments[i].caster.fit(places[i], deep);
        if (fit == no_fit) return 0;
        rank += fit - (fit < exact) * conversion - (fit <= last_resort) * last;
    }
    return rank;
}

Ref Overload::call(const Value *places, bool &has_loaded) const {
    Slot few[8];
    const bool are_many = __builtin_expect(slot_count > std::size(few), false);
    Frame frame(*this, places, are_many ? as<Slot>(alloca(slot_count * sizeof(Slot))) : few);
    frame.load_arguments();
    if (gives_away) frame.give_away();
    has_loaded = true;
    return frame.finish();
}

}  // namespace bindweed
