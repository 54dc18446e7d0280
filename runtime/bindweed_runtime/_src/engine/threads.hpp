// Which shim function this thread is in.
#pragma once

#include "engine.hpp"

namespace bindweed {

struct Thread {
    Call *call;  // null outside any, and while a callback runs
    bool has_released_gil;
};
extern __thread Thread this_thread;

void enter(Thread state);
Thread leave();

}  // namespace bindweed
