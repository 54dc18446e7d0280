// Lets a long series of steps pause for Ctrl-C, without the GIL.
#pragma once

#include <time.h>

#include <atomic>
#include <cstddef>

namespace dnnl::signals {

// Notes the signals that ask a program to stop, and passes each on to its handler. Python runs
// handlers only on the main thread, so a watch on another thread sees nothing.
class Watch {
public:
    explicit Watch(bool is_wanted) : is_on_(is_wanted && start()) {}
    Watch(const Watch &) = delete;
    ~Watch() {
        if (is_on_) stop();
    }

    bool saw_signal() const { return is_on_ && arrived_; }

private:
    static bool start();
    static void stop();
    static void pass_on(int signal);

    static std::atomic<bool> arrived_;
    const bool is_on_;
};

// A watch costs system calls, so a series that was quick last time goes without.
class Series {
public:
    // Runs the steps from `first` until a signal comes, and returns the next one, or 0 at the end.
    template <class Run>
    std::size_t run(std::size_t first, std::size_t count, const Run &run_step) {
        if (count == 1) return run_step(0), 0;
        const bool was_slow = is_slow_ || first != 0;
        is_slow_ = true;  // only a whole run can show otherwise
        const Watch watch(was_slow);
        const long start = tick();
        for (std::size_t index = first; index < count; ++index) {
            if (index != first && watch.saw_signal()) return index;
            run_step(index);
        }
        is_slow_ = first != 0 || tick() != start;
        return 0;
    }

private:
    // Changes every few milliseconds, and takes nanoseconds to read.
    static long tick() {
        timespec now;
        clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
        return now.tv_sec * 1'000'000'000 + now.tv_nsec;
    }

    bool is_slow_ = true;
};

}  // namespace dnnl::signals
