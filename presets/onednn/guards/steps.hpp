// The native half of dnnl.plan. From oneDNN 3 on, plans.cpp guards it like any other class.
#pragma once

#include <chrono>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include <oneapi/dnnl/dnnl.hpp>

#include "../native/signals.hpp"

namespace dnnl::_native {

// The step to go on from, and for each step that ran its seconds, implementation and copied bytes.
using Profile = std::pair<std::size_t, std::vector<std::tuple<double, std::string, std::size_t>>>;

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

    Profile profile_from(std::size_t first) {
        Profile profile;
        profile.first = series_.run(first, steps_.size(), [&](std::size_t index) {
            const auto &[step, args] = steps_[index];
            const char *kernel = "";
            dnnl_primitive_desc_query(step.get_primitive_desc(), dnnl_query_impl_info_str, 0,
                                      &kernel);
            const auto start = std::chrono::steady_clock::now();
            step.execute(stream_, args);
            stream_.wait();
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
            profile.second.emplace_back(taken.count(), kernel, 0);
        });
        return profile;
    }

private:
    stream stream_;
    std::vector<std::pair<primitive, std::unordered_map<int, memory>>> steps_;
    signals::Series series_;
};

}  // namespace dnnl::_native
