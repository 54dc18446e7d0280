// Python callables as std::function, as function pointers and as overrides of virtual methods.
#pragma once

#include <functional>

#include "fields.hpp"
#include "optional.hpp"
#include "tuples.hpp"

namespace bindweed {

// Unwinds C++ frames while a Python exception waits for the outer call to end.
struct python_failure : std::exception {
    const char *what() const noexcept override { return "a Python callback raised"; }
};

// Calls a Python callable with the GIL, from any thread, and returns whether that gave a result.
// `target` is a weak reference to a `Target`. `write` gives the arguments, and `read` takes the
// result.
bool call_back(void *target, const std::function<void(Refs &, Call &)> &write,
               const std::function<void(Value, Call &)> &read);
bool is_within_call();

template <class Declared, class T> Ref cast_argument(T &value, Call &call) {
    constexpr bool is_lent = std::is_lvalue_reference_v<Declared>;
    if constexpr (is_bound<T> && is_lent) {
        // A copy lets Python keep the argument, where a borrowed object expires with the call.
        if constexpr (std::is_const_v<T> && Class<Plain<T>>::copy_for_callbacks)
            return cast(value, call);
        else return cast(borrow(std::addressof(value)), call);
    } else {
        return cast(std::forward<Declared>(value), call);
    }
}

// The caster of a parameter or result that is declared as a T.
template <class T> using Taken =
    std::conditional_t<std::is_lvalue_reference_v<T> && is_bound<Plain<T>>, T, Plain<T>>;

template <class Signature> struct Callback;

template <class R, class... A> struct Callback<R(A...)> {
    static std::string name() {
        return "Callable[[" + joined({name_of<A>()...}) + "], " + name_of<R>() + "] | None";
    }
    template <class T> static std::string name_of() {
        if constexpr (std::is_void_v<T>) return "None";
        else return Caster<Plain<T>>::name();
    }

    // Without `throws`, a failure gives a zero result, and the outer call raises when it ends.
    static R call(void *target, bool throws, std::remove_reference_t<A> &...arguments) {
        const auto write = [&](Refs &all, Call &call) {
            (all.add(cast_argument<A>(arguments, call)), ...);
        };
        if constexpr (std::is_void_v<R>) {
            if (call_back(target, write, nullptr)) return;
        } else {
            using Kept =
                std::conditional_t<std::is_reference_v<R>,
                                   std::reference_wrapper<std::remove_reference_t<R>>, Plain<R>>;
            std::optional<Kept> result;
            const auto read = [&](Value value, Call &call) {
                result.emplace(Caster<Taken<R>>::load(value, call));
            };
            if (call_back(target, write, read)) return std::move(*result);
        }
        if constexpr (std::is_void_v<R> || std::is_default_constructible_v<R>)
            if (!throws || !is_within_call()) return R();
        throw python_failure();
    }
};

int fit_callable(Value value);

// A Target for the callable, and a weak reference to it.
std::pair<std::shared_ptr<void>, void *> load_target(Value value, Call &call);

// A Python callable that runs `function`, whose first slot has the box.
Ref cast_function(Boxed box, ShimFunction function, Call &call);

template <class R, class... A> struct Caster<std::function<R(A...)>> {
    using Function = std::function<R(A...)>;

    static std::string name() { return Callback<R(A...)>::name(); }
    static int fit(Value value, bool) { return fit_callable(value); }
    template <class Back = Callback<R(A...)>> static Function load(Value value, Call &call) {
        if (!fit_callable(value)) python::mismatch(name(), value);
        if (python::is_none(value)) return nullptr;
        return [target = load_target(value, call)](A... all) -> R {
            return Back::call(target.second, true, all...);
        };
    }
    static Ref cast(Function function, Call &call) {
        if (!function) return python::none();
        const auto destroy = [](Box *box) {
            delete static_cast<Function *>(box->object);
            delete_box(box);
        };
        const ShimFunction shim = [](Slot *slots) {
            return run(slots, std::index_sequence_for<A...>());
        };
        return cast_function(own_memory(new Function(std::move(function)), destroy), shim, call);
    }

    template <std::size_t... I> static void *run(Slot *slots, std::index_sequence<I...>) try {
        using Results = std::conditional_t<std::is_void_v<R>, Gives<>, Gives<Plain<R>>>;
        if (!slots) return &signature<Takes<Box *, Taken<A>...>, Results>;
        const auto result = [&]() -> R {
            return (*static_cast<Function *>(slots[0].get<Box *>()->object))(
                std::forward<A>(slots[I + 1].template get<std::remove_reference_t<A>>())...);
        };
        if constexpr (std::is_void_v<R>) result();
        else slots[sizeof...(A) + 1].template store<Plain<R>>(result());
        return nullptr;
    } catch (...) {
        return caught();
    }
};

// The box of a cell.
template <> struct Caster<Box *> {
    static std::string name() { return "Cell"; }
    static int fit(Value, bool) { return exact; }
    static Box *load(Value cell, Call &call);
};

// cffi makes a closure of `c_type`, which passes its arguments to `relay` as Python numbers.
void *load_closure(Value value, const std::string &c_type, Ref (*relay)(void *target, Value raw),
                   Call &call);

// A number that the calling convention passes in the same way as a T.
template <class T, class = void> struct Passed {
    using Number = std::conditional_t<std::is_same_v<T, char>, signed char, T>;
};
template <class T> struct Passed<T, std::enable_if_t<std::is_enum_v<T>>> {
    using Number = typename Passed<std::underlying_type_t<T>>::Number;
};
template <class T>
struct Passed<T, std::enable_if_t<std::is_pointer_v<T> || std::is_reference_v<T>>> {
    using Number = std::uintptr_t;
};

// `Back` is how it calls Python.
template <class Back, class R, class... A> struct FunctionPointerCaster {
    static std::string name() { return Callback<R(A...)>::name(); }
    static int fit(Value value, bool) {
        return python::kind_of(value) & python::pointer ? exact : fit_callable(value);
    }
    static auto load(Value value, Call &call) {
        if (!fit(value, true)) python::mismatch(name(), value);
        const std::string c_type = c_name<R>() + "(" + joined({c_name<A>()...}) + ")";
        return reinterpret_cast<R (*)(A...)>(load_closure(value, c_type, relay, call));
    }
    static Ref cast(R (*function)(A...), Call &call) {
        return cast_cdata(reinterpret_cast<void *>(function), "void *", call);
    }

    template <class T> static std::string c_name() {
        using Number = typename Passed<T>::Number;
        if constexpr (std::is_void_v<T>) return "void";
        else if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "float" : "double";
        else
            return (std::is_signed_v<Number> ? "int" : "uint") + std::to_string(8 * sizeof(Number))
                   + "_t";
    }

    template <class T> static T from_number(Value value, Call &call) {
        const auto number = Caster<typename Passed<T>::Number>::load(value, call);
        if constexpr (std::is_reference_v<T>) return *(std::remove_reference_t<T> *)number;
        else return (T)number;
    }

    static Ref relay(void *target, Value raw) {
        Call call;
        const Snapshot numbers(raw);
        [[maybe_unused]] const Value *next = numbers.begin();
        std::tuple<A...> arguments{from_number<A>(*next++, call)...};
        const auto run = [&](auto &...all) { return Back::call(target, false, all...); };
        if constexpr (std::is_void_v<R>) return std::apply(run, arguments), python::none();
        else return bindweed::cast((typename Passed<R>::Number)std::apply(run, arguments), call);
    }
};

template <class R, class... A> struct Caster<R (*)(A...)>
    : FunctionPointerCaster<Callback<R(A...)>, R, A...> {};

}  // namespace bindweed
