// The convention of a shim function: `void *function(Slot *slots)`.
//
// The slots hold its arguments as C++ values, and then receive its results. It touches no Python
// object, and returns null, or what `caught()` gives. Given no slots, it returns its Signature.
#pragma once

#include <new>

#include "python.hpp"
#include "shim.hpp"

namespace bindweed {

struct Slot {
    void *value;                         // null for an argument that is left to its default
    void (*destroy)(void *);             // null if `value` needs no destruction
    Box *box;                            // if the argument is an object
    Buffer buffer;                       // if it is a pointer or text
    std::uint32_t held_start, held_end;  // its share of `Call::held`
    alignas(16) char storage[64];

    template <class T> T &get() const { return *static_cast<T *>(value); }

    // Refers to a value that outlasts the call, or takes a temporary.
    template <class T> T &put(T &lasting) {
        value = (void *)std::addressof(lasting);
        return lasting;
    }
    template <class T> T &put(std::remove_const_t<T> &&temporary) {
        return store<std::remove_const_t<T>>(std::move(temporary));
    }

    template <class T> T &store(T given) {
        if constexpr (sizeof(T) > sizeof storage || alignof(T) > 16) {
            value = new T(std::move(given));
            destroy = [](void *stored) { delete static_cast<T *>(stored); };
        } else {
            value = ::new (storage) T(std::move(given));
            if constexpr (!std::is_trivially_destructible_v<T>)
                destroy = [](void *stored) { static_cast<T *>(stored)->~T(); };
        }
        return get<T>();
    }
};

static_assert(sizeof(Slot) == 128, "as shim.cdef.j2 declares it");

// Spells any type as one word, in a default argument.
template <class T> using Same = T;

// Converts a default argument as its parameter would.
template <class T> T as_parameter(T value) { return value; }

// What casters share during one call.
struct Call {
    // What the arguments point into. It lives until the call ends, or longer by a lifetime rule.
    Refs held;
    Items<Value> owners{};         // what the results may point into
    Slot *slot = nullptr;          // of the argument that is being loaded
    const Value *given = nullptr;  // the arguments
    Ref failures;                  // a list of what callbacks have raised, once there are callbacks
    bool skips_callbacks = false;
    bool is_dry_run = false;  // so no object may be given away yet
};

// One caster, for one direction, in a form that the engine can use without knowing its type.
struct Parameter {
    std::string (*name)();
    int (*fit)(Value value, bool deep);
    void (*load)(Value value, Call &call);
};
using Result = Ref (*)(Slot &slot, Call &call);

// Both lists end in null.
struct Signature {
    const Parameter *const *parameters;
    const Result *results;
};

using ShimFunction = void *(*)(Slot *slots);

// Stores the exception that is being handled, for the engine to raise.
void *caught();

// Generated: the exception that is being handled, if its class is bound; otherwise null.
Ref bound_exception(Call &call);
Ref make_exception(const char *path, const char *message, std::initializer_list<Value> fields);

// For a class that is thrown but is no std::exception. Python sees a RuntimeError.
[[noreturn]] inline void throw_with_text(std::string name, std::string_view text) {
    throw std::runtime_error("C++ threw " + name.append(": ").append(text));
}
[[noreturn]] inline void throw_with_text(std::string name, const char *text) {
    throw_with_text(name, std::string_view(text ? text : ""));
}

// Python sees an OverflowError.
struct overflow : std::range_error {
    using std::range_error::range_error;
};

// Refuses an index that `operator[]` would not check.
void check_index(long double index, std::size_t size);

// Refuses a length that reaches past its buffer.
void check_length(const char *name, const Buffer &buffer, std::size_t item_size, const char *length,
                  long double count);

}  // namespace bindweed
