// What a preset's hooks may use: objects in boxes, their locks, and the calls in flight.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "box.hpp"

namespace bindweed {

// Python sees a TypeError.
struct wrong_type : std::logic_error {
    using std::logic_error::logic_error;
};

// Its address names a type, without the RTTI that a library may hide.
template <class T> inline char tag = 0;

void *object_in(Box *box, const void *tag, bool for_writing);

// The object in a box, as its own class or a base. A const T accepts a read-only object.
template <class T> T &get(Box *box) {
    return *static_cast<T *>(object_in(box, &tag<std::remove_const_t<T>>, !std::is_const_v<T>));
}

template <class T> struct Named {
    const char *name;
    const T &value;
};

template <class T> Named<T> named(const char *name, const T &value) { return {name, value}; }

// Readers-writer locks on several boxes. They are taken all at once or not at all, so no order of
// arguments can deadlock. Nothing is inline, as a shim may lock in thousands of functions.
class Lock {
public:
    Lock() = default;
    Lock(const Lock &) = delete;
    ~Lock();

    void add(Box *box, bool exclusive);
    void acquire();
    bool try_acquire();

private:
    struct Claim {
        Box *box;
        bool exclusive;
    };
    static constexpr std::size_t inline_count = 12;

    Claim &at(std::size_t i) { return i < inline_count ? first_[i] : rest_[i - inline_count]; }
    bool merge(Box *box, bool exclusive);
    void release(std::size_t count);

    Claim first_[inline_count];
    std::vector<Claim> rest_;
    std::size_t count_ = 0, held_ = 0;
    bool any_exclusive_ = false;
};

// Holds back new calls and waits for those in flight, as a fork needs.
void pause_calls();
void resume_calls();

}  // namespace bindweed
