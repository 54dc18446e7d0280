// The native half of dnnl.plan. From oneDNN 3 on, plans.cpp guards it like any other class.
#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include <oneapi/dnnl/dnnl.hpp>

#include "../native/signals.hpp"

namespace dnnl::_native {

class steps {
public:
    explicit steps(const stream &astream) : stream_(astream) {}

    void add(const primitive &aprimitive, const std::unordered_map<int, memory> &args) {
        steps_.emplace_back(aprimitive, args);
    }

    // These return the step to go on from if they paused for a signal, and otherwise 0.
    std::size_t run() { return run_from(0); }  // an argument would slow a short plan

    std::size_t run_from(std::size_t first) {
        const std::size_t next = series_.run(first, steps_.size(), [&](std::size_t index) {
            steps_[index].first.execute(stream_, steps_[index].second);
        });
        stream_.wait();
        return next;
    }

private:
    stream stream_;
    std::vector<std::pair<primitive, std::unordered_map<int, memory>>> steps_;
    signals::Series series_;
};

}  // namespace dnnl::_native
