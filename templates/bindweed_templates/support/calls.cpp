// The count of calls in flight, which a fork and the exit of the process must respect.
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <bindweed/call.hpp>

namespace bindweed {

__thread Thread this_thread;
std::atomic<int> calls_in_flight;
std::atomic<bool> calls_paused;

namespace {

pid_t paused_in;

void nap() { std::this_thread::sleep_for(std::chrono::microseconds(200)); }

// The library's statics are about to be destroyed under any daemon thread that is inside it.
void leave_if_busy(int status, void *) {
    calls_paused = true;
    if (calls_in_flight == 0) return;
    std::fflush(nullptr);
    _exit(status);
}

}  // namespace

void wait_while_paused() {
    do {
        --calls_in_flight;
        while (calls_paused) nap();
        ++calls_in_flight;
    } while (calls_paused);
}

void pause_calls() {
    paused_in = getpid();
    calls_paused = true;
    // Bounded, as a call may be waiting for the GIL that the forking thread holds.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    const int own = this_thread.within_call;
    while (calls_in_flight > own && std::chrono::steady_clock::now() < deadline) nap();
}

void resume_calls() {
    if (getpid() != paused_in) calls_in_flight = this_thread.within_call;
    calls_paused = false;
}

Call::Call() : thread_(this_thread) { enter_call(thread_); }
Call::~Call() { leave_call(thread_); }

}  // namespace bindweed

// Called from Python's atexit: handlers run last to first, and this must precede the statics'.
extern "C" bindweed::word bindweed_prepare_exit() {
    return on_exit(bindweed::leave_if_busy, nullptr);
}
