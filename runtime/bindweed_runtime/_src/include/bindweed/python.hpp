// The part of Python that casters use. Python.h stays out of the shim, as its names and macros
// would clash with a library's. All of this needs the GIL, unless it says otherwise.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "box.hpp"

struct _object;  // PyObject

namespace bindweed {

// A borrowed reference.
using Value = _object *;

// Thrown when a Python exception is set.
struct python_error {};

namespace python {
void drop(Value value) noexcept;
}

// An owned reference.
class Ref {
public:
    Ref() = default;
    // Takes the result of a function of Python's C API, and throws if that has failed.
    explicit Ref(Value made) : value_(made) {
        if (!made) throw python_error();
    }
    static Ref to(Value borrowed);

    Ref(Ref &&other) noexcept : value_(other.release()) {}
    Ref &operator=(Ref other) noexcept { return std::swap(value_, other.value_), *this; }
    ~Ref() {
        if (value_) python::drop(value_);
    }

    operator Value() const { return value_; }
    Value release() { return std::exchange(value_, nullptr); }

private:
    Value value_ = nullptr;
};

// A list of owned references, of which the first few need no allocation.
class Refs : public Items<Value> {
public:
    Refs() : Items{0, few_} {}
    Refs(const Refs &) = delete;
    ~Refs() {
        if (count) clear();
    }
    void add(Ref value) {
        if (count == room_) grow(count + 1);
        const_cast<Value &>(first[count++]) = value.release();
    }

protected:
    void grow(std::size_t least);

private:
    void clear() noexcept;

    std::size_t room_ = 16;
    Value few_[16];
};

// The items of a sequence, or a mapping's keys and values in turn. Converting one of them can run
// Python code, which may change the original.
struct Snapshot : Refs {
    explicit Snapshot(Value container, bool is_mapping = false);
};

namespace python {

// What a value can stand for. `kinds.py` decides it for each class.
enum Kind : unsigned {
    boolean = 1,
    enumerator = 2,
    integer = 4,
    real = 8,
    sequence = 16,
    mapping = 32,
    set = 64,
    pointer = 128,
    cdata = 256,
    scalar = 512,
    list_or_tuple = 1024,
    complex = 2048,
};
unsigned kind_of(Value value);  // with the format character of a number in the bits from 16 on

bool is_none(Value value);
bool has_attribute(Value value, const char *name);
Ref none();
Ref attribute(Value value, const char *name);
Ref import(const char *module, const char *name);
Ref call(Value callable, std::initializer_list<Value> arguments);
Ref new_list(std::size_t size);  // each item must be set before Python sees it
void set_item(Value list, std::size_t index, Ref item);
Ref list_of(Items<Value> items);
Ref tuple_of(Items<Value> items);
Ref set_of(Value list);
Ref dict_of(Items<Value> keys_and_values);

enum class Error { type, value, overflow };
[[noreturn]] void raise(Error error, const std::string &message);
[[noreturn]] void mismatch(const std::string &expected, Value given);

// For a `catch (...)`: says in the error which item was at fault, by its key or else its index.
[[noreturn]] void blame(const char *part, std::size_t index, Value key = nullptr);

// Runs `work` with the GIL, on any thread. Once Python is shutting down, it does nothing.
void with_gil(const std::function<void()> &work);

// Lets other threads run during `work`, in a call that keeps the GIL.
void without_gil(const std::function<void()> &work);

// A Span is a Python object for some bytes. It keeps their owner, or owns them, zeroed at first.
Ref span_of(const Buffer &buffer, Value owner);
Ref allocate_span(std::size_t bytes, std::size_t alignment);  // or throws std::bad_alloc
const Buffer &buffer_in(Value span);

// Makes the object in the box keep `thing` alive, in place of what it held under that name. The
// box may be a result that Python does not have yet.
void hold(Box *box, const char *name, Value thing);

// Keeps the value until the last copy of the result is destroyed, which needs no GIL.
std::shared_ptr<void> share(Value value);

}  // namespace python
}  // namespace bindweed
