// A callback of which a preset says more: the lengths of its data, or that it never returns.
#pragma once

#include "counted.hpp"
#include "functions.hpp"

namespace bindweed {

// The argument at `Data` has so many items: `Constant` times the arguments at `Factors`.
template <std::size_t Data, std::size_t Constant, std::size_t... Factors> struct Length {
    static constexpr std::size_t data = Data;
    template <class Arguments> static long double in(const Arguments &all) {
        return product(Constant, value_of(std::get<Factors>(all))...);
    }
    template <class T> static long double value_of(const T &count) {
        if constexpr (std::is_pointer_v<T>) return count ? *count : 0;
        else return static_cast<long double>(count);
    }
};

// Python may keep a view for longer than the library's data lives, so it sees a copy.
template <class T> struct Lent {
    T *data;
    long double count;
    Buffer copy{};
    std::shared_ptr<void> span{};

    ~Lent() {
        // Only if it has changed, as libraries pass constant data through plain pointers.
        if (!copy.readonly && copy.bytes && std::memcmp(copy.data, data, copy.bytes))
            std::memcpy((void *)data, copy.data, copy.bytes);
    }
};

template <class T> struct Caster<Lent<T>> {
    static Ref cast(Lent<T> &lent, Call &call) {
        constexpr char format = view_format<T>();
        if (!lent.data || !format || (format == 'B' && std::is_const_v<T>))
            return bindweed::cast(counted(lent.data, lent.count), call);
        const std::size_t bytes =
            checked_bytes(lent.data, lent.count, item_size<T>(), SIZE_MAX, call).bytes;
        const Ref span = python::allocate_span(bytes, 16);
        lent.span = python::share(span);
        lent.copy = {python::buffer_in(span).data, bytes, std::is_const_v<T>};
        std::memcpy(lent.copy.data, (const void *)lent.data, bytes);
        return view_of(python::span_of(lent.copy, span), format);
    }
};

struct Returns;
struct NeverReturns;

// Where a call into C goes on after a callback that must not return. C++ is unwound instead.
struct Landing {
    Landing();
    ~Landing();
    void *place[5];
    Landing *outer;
};
[[noreturn]] void leave_library();
[[noreturn]] void abandon_call();

template <class Signature, class Returning, class... Lengths> struct CallbackOnTerms;

template <class R, class... A, class Returning, class... Lengths>
struct CallbackOnTerms<R(A...), Returning, Lengths...> {
    template <std::size_t I> static constexpr bool is_data = ((Lengths::data == I) || ...);

    template <std::size_t I, class All> static decltype(auto) argument(const All &all) {
        if constexpr (is_data<I>) {
            const long double count = ((Lengths::data == I ? Lengths::in(all) : 0) + ...);
            using Item = std::remove_pointer_t<Plain<decltype(std::get<I>(all))>>;
            return Lent<Item>{std::get<I>(all), count};
        } else {
            return std::get<I>(all);
        }
    }

    template <class All, std::size_t... I>
    static R pass(void *target, bool throws, const All &all, std::index_sequence<I...>) {
        using Signature = R(std::conditional_t<is_data<I>, decltype(argument<I>(all)) &, A>...);
        const auto run = [&](auto &&...each) -> R {
            return Callback<Signature>::call(target, throws, each...);
        };
        return run(argument<I>(all)...);
    }

    static R call(void *target, bool throws, std::remove_reference_t<A> &...all) {
        const auto indexes = std::index_sequence_for<A...>();
        if constexpr (std::is_same_v<Returning, Returns>)
            return pass(target, throws, std::tie(all...), indexes);
        pass(target, false, std::tie(all...), indexes);
        leave_library();
    }
};

template <class Declared, class Returning, class... Lengths> struct WithTerms;

template <class Signature, class... Terms>
struct Caster<WithTerms<std::function<Signature>, Terms...>> : Caster<std::function<Signature>> {
    static auto load(Value value, Call &call) {
        using Back = CallbackOnTerms<Signature, Terms...>;
        return Caster<std::function<Signature>>::template load<Back>(value, call);
    }
};

template <class R, class... A, class... Lengths>
struct Caster<WithTerms<R (*)(A...), Returns, Lengths...>>
    : FunctionPointerCaster<CallbackOnTerms<R(A...), Returns, Lengths...>, R, A...> {};

// A function that calls `entry` with one more argument, the Target, after so many `integers`.
// Nothing can jump out through a closure of cffi's, which runs inside Python.
void *load_thunk(Value value, void *entry, int integers, Call &call);

template <class R, class... A, class... Lengths>
struct Caster<WithTerms<R (*)(A...), NeverReturns, Lengths...>> : Caster<R (*)(A...)> {
    static R entry(A... all, void *target) {
        return CallbackOnTerms<R(A...), NeverReturns, Lengths...>::call(target, false, all...);
    }
    static auto load(Value value, Call &call) {
        if (!Caster::fit(value, true)) python::mismatch(Caster::name(), value);
        constexpr int integers = (0 + ... + !std::is_floating_point_v<A>);
        return reinterpret_cast<R (*)(A...)>(load_thunk(value, (void *)entry, integers, call));
    }
};

}  // namespace bindweed
