// Some kernels size their scratchpad by the thread count at creation, and then index it by the
// threads that run them.
#pragma once

extern "C" {
[[gnu::weak]] int omp_get_max_threads();
[[gnu::weak]] void omp_set_num_threads(int count);
}

namespace dnnl::guards {

// Of the calling thread; 0 without OpenMP.
inline int thread_count() { return omp_get_max_threads ? omp_get_max_threads() : 0; }

// Gives the calling thread another count until the end of the scope; 0 changes nothing.
class ThreadCount {
public:
    explicit ThreadCount(int count) : before_(count != 0 ? thread_count() : 0) {
        if (before_ == count) before_ = 0;
        if (before_ != 0) omp_set_num_threads(count);
    }
    ThreadCount(const ThreadCount &) = delete;
    ~ThreadCount() {
        if (before_ != 0) omp_set_num_threads(before_);
    }

private:
    int before_;
};

}  // namespace dnnl::guards
