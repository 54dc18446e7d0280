// Calls from C++ into Python: std::function, function pointers and overridden methods.
#pragma once

#include <functional>

#include "containers.hpp"

namespace bindweed {

// How a callable crosses: `owner` keeps `target` alive.
struct Callable {
    void *target;
    word unused[2];
    void *owner;
};

// A Python callable's result, and what keeps it valid while it is converted.
class Reply {
public:
    Reply(void *target, word arguments);
    ~Reply();
    Reply(const Reply &) = delete;

    explicit operator bool() const { return backing_; }
    word value = 0;

private:
    void *backing_ = nullptr;
};

template <class Declared, class T> word give_argument(T &value) {
    constexpr bool lent = std::is_lvalue_reference_v<Declared>;
    if constexpr (is_bound<T> && lent) {
        // A copy lets Python keep the argument, where a borrowed object expires with the call.
        if constexpr (std::is_const_v<T> && Class<Plain<T>>::copy_for_callbacks) return give(value);
        else return give_in_place(value, false);
    } else if constexpr (lent) {
        return give(value);
    } else {
        return give(std::move(value));
    }
}

// Without `Throws`, a failure gives a zero result, and the outer call raises when it ends.
template <bool Throws, class Signature> struct Python;

template <bool Throws, class Result, class... Arguments>
struct Python<Throws, Result(Arguments...)> {
    static Result call(void *target, std::remove_reference_t<Arguments> &...arguments) {
        if (!this_thread.python_failed) {
            const Reply reply(target, pack({give_argument<Arguments>(arguments)...}));
            if constexpr (std::is_void_v<Result>) {
                if (reply) return;
            } else if constexpr (std::is_reference_v<Result>) {
                if (reply) return get<std::remove_reference_t<Result>>(box_of(reply.value));
            } else {
                if (reply) return take<Result>(reply.value);
            }
        }
        if constexpr (std::is_void_v<Result> || std::is_default_constructible_v<Result>) {
            if (!Throws || !this_thread.within_call) return Result();
        }
        throw python_failure();
    }
};

template <class Result, class... Arguments> struct Codec<std::function<Result(Arguments...)>> {
    static std::function<Result(Arguments...)> take(word value) {
        if (!value) return nullptr;
        const auto &callable = *reinterpret_cast<const Callable *>(value);
        host.retain(callable.owner);
        return
            [target = callable.target, owner = std::shared_ptr<void>(callable.owner, host.release)](
                Arguments... all) -> Result {
                return Python<true, Result(Arguments...)>::call(target, all...);
            };
    }

    // Python calls it through a shim function that is generated for the signature.
    static word give(std::function<Result(Arguments...)> function) {
        if (!function) return 0;
        return own_memory<decltype(function), destroy>(new auto(std::move(function)));
    }
    static void destroy(std::function<Result(Arguments...)> *function) { delete function; }
};

// A number or pointer as cffi's closure saw it.
template <class T> decltype(auto) from_raw(word value) {
    if constexpr (std::is_reference_v<T>)
        return *reinterpret_cast<std::remove_reference_t<T> *>(value);
    else if constexpr (std::is_pointer_v<T>) return reinterpret_cast<T>(value);
    else return take<T>(value);
}

// Carries a call that reached a cffi closure on to its Python callable, with converted values.
template <class Signature> struct Relay;

template <class Result, class... Arguments> struct Relay<Result(Arguments...)> {
    static word call(word target, word raw) {
        [[maybe_unused]] const word *next = items_of<word>(raw).begin();
        std::tuple<Arguments...> arguments{from_raw<Arguments>(*next++)...};
        const auto run = [&](auto &...each) {
            return Python<false, Result(Arguments...)>::call(reinterpret_cast<void *>(target),
                                                             each...);
        };
        if constexpr (std::is_void_v<Result>) {
            std::apply(run, arguments);
            return 0;
        } else if constexpr (std::is_pointer_v<Result>) {
            return to_word(std::apply(run, arguments));
        } else {
            return give(std::apply(run, arguments));
        }
    }
};

}  // namespace bindweed
