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
// arguments can deadlock.
class Lock {
public:
    Lock() = default;
    Lock(const Lock &) = delete;
    ~Lock() { release(held_); }

    void add(Box *box, bool exclusive) {
        if (!box || ((exclusive || any_exclusive_) && merge(box, exclusive))) return;
        any_exclusive_ |= exclusive;
        if (count_ < inline_count) first_[count_] = {box, exclusive};
        else rest_.push_back({box, exclusive});
        ++count_;
    }

    void acquire() {
        if (!try_acquire()) wait();
    }

    bool try_acquire() {
        for (std::size_t i = 0; i < count_; ++i) {
            const Claim &claim = at(i);
            const std::int64_t before = claim.box->users.fetch_add(claim.exclusive ? writer : 1);
            if (claim.exclusive ? before != 0 : before < 0) {
                release(i + 1);
                return false;
            }
        }
        held_ = count_;
        return true;
    }

private:
    struct Claim {
        Box *box;
        bool exclusive;
    };
    static constexpr std::size_t inline_count = 12;
    static constexpr std::int64_t writer = -(std::int64_t{1} << 32);  // keeps `users` below zero

    Claim &at(std::size_t i) { return i < inline_count ? first_[i] : rest_[i - inline_count]; }

    void release(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) at(i).box->users -= at(i).exclusive ? writer : 1;
    }

    bool merge(Box *box, bool exclusive);
    void wait();

    Claim first_[inline_count];
    std::vector<Claim> rest_;
    std::size_t count_ = 0, held_ = 0;
    bool any_exclusive_ = false;
};

// Holds back new calls and waits for those in flight, as a fork needs.
void pause_calls();
void resume_calls();

}  // namespace bindweed
