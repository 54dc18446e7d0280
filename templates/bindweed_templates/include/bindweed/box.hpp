// What the runtime's native helper, a shim and a preset's guards share: how an object is held.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>

namespace bindweed {

// Objects, buffers and packed values cross cffi as one of these.
using word = std::int64_t;

struct Type;

// One C++ object that Python can name.
struct Box {
    void *object = nullptr;  // null once it has expired
    const Type *type = nullptr;
    void (*destroy)(Box *) = nullptr;
    word identity = 0;  // the C handle inside a handle class
    int class_index = 0;
    bool owned = false;
    bool readonly = false;
    bool overridden = false;  // its virtual methods call into Python

    // A borrowed object is valid while its root's epoch stays what it was.
    Box *root = nullptr;
    std::atomic<std::uint32_t> epoch{0};

    std::atomic<std::int32_t> users{0};  // see Lock

    // For a preset's guards. Set it before Python sees the box, or under an exclusive Lock.
    std::shared_ptr<void> state;

    template <class State> State *state_as() const { return static_cast<State *>(state.get()); }
};

// A pointer argument with what Python knows about the memory behind it.
struct Buffer {
    static constexpr std::size_t unknown = SIZE_MAX;

    void *data;
    std::size_t bytes;  // `unknown` for a raw address
    word readonly;
};

// A list or dict argument as it crossed, which spares a guard the C++ container.
template <class Item> struct Items {
    std::size_t count;
    const Item *first;

    std::size_t size() const { return count; }
    const Item *begin() const { return first; }
    const Item *end() const { return first + count; }
    const Item &operator[](std::size_t index) const { return first[index]; }
};

struct Entry {
    word key;
    Box *box;
};

// What a guard throws. Python sees a ValueError, or what the preset makes of it.
struct refusal : std::invalid_argument {
    using std::invalid_argument::invalid_argument;
};

}  // namespace bindweed
