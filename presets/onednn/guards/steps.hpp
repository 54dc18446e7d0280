// The native half of dnnl.plan. From oneDNN 3 on, plans.cpp guards it like any other class.
#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::_native {

class steps {
public:
    explicit steps(const stream &astream) : stream_(astream) {}

    void add(const primitive &aprimitive, const std::unordered_map<int, memory> &args) {
        steps_.emplace_back(aprimitive, args);
    }

    void run() {
        for (const auto &step : steps_) step.first.execute(stream_, step.second);
        stream_.wait();
    }

private:
    stream stream_;
    std::vector<std::pair<primitive, std::unordered_map<int, memory>>> steps_;
};

}  // namespace dnnl::_native
