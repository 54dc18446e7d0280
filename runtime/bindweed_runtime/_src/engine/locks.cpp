// The slow parts of a Lock.
#include <chrono>
#include <thread>

#include "threads.hpp"

namespace bindweed {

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

void Lock::wait() {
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
