// How an object is held, and how a preset's hooks see their arguments.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>

namespace bindweed {

// An integer, the bits of a double, or an address.
using word = long long;

struct Box;

// A bound class.
struct Type {
    const char *path;  // in Python
    const void *tag;
    void *(*upcast)(void *object, const void *tag);  // null if that is no base
    const void *const *lineage;                      // its tag, its ancestors' tags, and null
    const struct HandleOperations *handle;           // null unless it wraps a shared C handle
    mutable std::atomic<void *> python_class{nullptr};
};

// Whether an item of a container is still where it was.
struct Presence {
    virtual ~Presence() = default;
    virtual bool holds() const = 0;
};

// One C++ object that Python can name.
struct Box {
    void *object = nullptr;  // null once it has expired
    const Type *type = nullptr;
    void (*destroy)(Box *) = nullptr;
    word identity = 0;  // the C handle inside a handle class
    bool owned = false;
    bool readonly = false;
    bool downcast = false;      // its class is derived from the declared one
    bool overridden = false;    // its virtual methods call into Python
    bool owns_cell = false;     // a hook needed the cell before Python had the box
    bool in_container = false;  // it is itself an item of a `live` container

    void *cell = nullptr;          // the Python object that owns this box
    void *wrapper = nullptr;       // the instance of a Python subclass
    std::shared_ptr<void> shared;  // when it came in a shared_ptr

    // A borrowed object is valid while its root's epoch stays what it was.
    Box *root = nullptr;
    std::atomic<std::uint32_t> epoch{0};
    std::shared_ptr<const Presence> presence;  // of such an item, or of the one that it came from

    std::atomic<std::int64_t> users{0};  // see Lock

    // For a preset's guards. Set it before Python sees the box, or under an exclusive Lock.
    std::shared_ptr<void> state;

    void *as(const void *tag) const {
        return tag == type->tag ? object : type->upcast(object, tag);
    }
    bool expired() const {
        if (!object || !root) return !object;
        return !root->object || root->epoch != epoch || (presence && !presence->holds());
    }
    template <class State> State *state_as() const { return static_cast<State *>(state.get()); }
};

// A pointer argument with what Python knows about the memory behind it.
struct Buffer {
    static constexpr std::size_t unknown = SIZE_MAX;

    void *data;
    std::size_t bytes;  // `unknown` for a raw address
    word readonly;
};

// The items of a list or dict argument, which spares a guard the C++ container.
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
