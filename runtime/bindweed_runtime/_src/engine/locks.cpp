// The functions of Lock.
#include <chrono>
#include <thread>

#include "threads.hpp"

namespace bindweed {

constexpr std::int64_t writer = -(std::int64_t{1} << 32);  // keeps `Box::users` below zero

Lock::~Lock() { release(held_); }

void Lock::add(Box *box, bool exclusive) {
    if (!box || ((exclusive || any_exclusive_) && merge(box, exclusive))) return;
    any_exclusive_ |= exclusive;
    if (count_ < inline_count) first_[count_] = {box, exclusive};
    else rest_.push_back({box, exclusive});
    ++count_;
}

bool Lock::merge(Box *box, bool exclusive) {
    bool found = false;
    for (std::size_t i = 0; i < count_;) {
        if (at(i).box != box) {
            ++i;
        } else if (!found) {
            found = true;
            at(i).exclusive |= exclusive;
            any_exclusive_ |= exclusive;
            ++i;
        } else {  // shared claims may repeat, but not beside an exclusive one
            at(i) = at(count_ - 1);
            if (count_-- > inline_count) rest_.pop_back();
        }
    }
    return found;
}

bool Lock::try_acquire() {
    for (std::size_t i = 0; i < count_; ++i) {
        const Claim &claim = at(i);
        const std::int64_t before = claim.box->users.fetch_add(claim.exclusive ? writer : 1);
        if (claim.exclusive ? before != 0 : before < 0) return release(i + 1), false;
    }
    held_ = count_;
    return true;
}

void Lock::release(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) at(i).box->users -= at(i).exclusive ? writer : 1;
}

void Lock::acquire() {
    for (unsigned tries = 0; !try_acquire(); ++tries) {
        const auto rest = [&] {
            if (tries < 64) std::this_thread::yield();
            else std::this_thread::sleep_for(std::chrono::microseconds(20 + tries % 61));
        };
        // The holder may need the GIL, for a callback.
        if (this_thread.has_released_gil || !PyGILState_GetThisThreadState()) rest();
        else
            python::with_gil([&] {
                Py_BEGIN_ALLOW_THREADS rest();
                Py_END_ALLOW_THREADS
            });
    }
}

}  // namespace bindweed
