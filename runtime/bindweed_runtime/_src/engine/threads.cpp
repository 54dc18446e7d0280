// Running a shim function, and the calls in flight, which a fork and the exit must respect.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "threads.hpp"

namespace bindweed {

__thread Thread this_thread;

namespace {

std::atomic<int> calls_in_flight;
std::atomic<bool> calls_paused;
long paused_in;

void nap() { std::this_thread::sleep_for(std::chrono::microseconds(200)); }

// The library's statics are about to be destroyed under any daemon thread that is inside it.
void leave_if_busy(int status, void *) {
    calls_paused = true;
    if (calls_in_flight == 0) return;
    std::fflush(nullptr);
    std::_Exit(status);
}

void count_in() {
    while (++calls_in_flight, calls_paused) {
        --calls_in_flight;
        while (calls_paused) nap();
    }
}

}  // namespace

void enter(Thread state) { count_in(), this_thread = state; }

Thread leave() {
    --calls_in_flight;
    return std::exchange(this_thread, {});
}

void *run_in_flight(ShimFunction function, Slot *slots, Call &call, bool releases_gil) {
    PyThreadState *const state = releases_gil ? PyEval_SaveThread() : nullptr;
    Thread &thread = this_thread;
    const Thread outer = std::exchange(thread, {&call, releases_gil});
    count_in();
    void *const error = function(slots);
    --calls_in_flight;
    thread = outer;
    if (state) PyEval_RestoreThread(state);
    return error;
}

void python::without_gil(const std::function<void()> &work) {
    const ShimFunction do_work = [](Slot *slot) -> void * {
        try {
            return slot->get<const std::function<void()>>()(), nullptr;
        } catch (...) {
            return caught();
        }
    };
    Slot slot;
    Call call;
    slot.put(work);
    const Thread outer = this_thread.call ? leave() : Thread{};  // a fork must not wait for the GIL
    const std::unique_ptr<std::exception_ptr> error(
        as<std::exception_ptr>(run_in_flight(do_work, &slot, call, true)));
    if (outer.call) enter(outer);
    if (error) std::rethrow_exception(*error);
}

bool is_within_call() { return this_thread.call; }

void pause_calls() {
    paused_in = platform::process_id();
    calls_paused = true;
    // Bounded, as a call may be waiting for the GIL that the forking thread holds.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    const int own = is_within_call();
    while (calls_in_flight > own && std::chrono::steady_clock::now() < deadline) nap();
}

void resume_calls() {
    if (platform::process_id() != paused_in) calls_in_flight = is_within_call();
    calls_paused = false;
}

}  // namespace bindweed

// Called from Python's atexit: handlers run last to first, and this must precede the statics'.
extern "C" int bindweed_prepare_exit() {
    bindweed::exiting_thread = std::this_thread::get_id();
    return bindweed::platform::at_exit(bindweed::leave_if_busy);
}
