// What the steps of a route run and copy.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace dnnl::routes {

inline bool is_reference_kernel(std::string_view name) {
    return name.rfind("ref", 0) == 0 || name.find("+ref") != name.npos;
}

struct Trace {
    void add(const std::string &kernel, std::size_t copied) {
        copied_bytes += copied;
        if (!std::count(kernels.begin(), kernels.end(), kernel)) kernels.push_back(kernel);
    }

    std::vector<std::string> kernels;  // each once, in the order of their first use
    std::size_t copied_bytes = 0;

    // The one that this thread's routes add to as they run, if any.
    static inline thread_local Trace *active = nullptr;
};

// Has the routes that run in its scope add to the trace.
class Tracing {
public:
    explicit Tracing(Trace &trace) : outer_(std::exchange(Trace::active, &trace)) {}
    Tracing(const Tracing &) = delete;
    ~Tracing() { Trace::active = outer_; }

private:
    Trace *outer_;
};

}  // namespace dnnl::routes
