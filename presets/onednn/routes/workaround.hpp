// A fault in oneDNN's kernels, and the way round it. Each file in ../workarounds defines one.
#pragma once

#include "route.hpp"

namespace dnnl::routes {

// Defining one registers it. Of those that strike an operation, the first one defined is used; the
// steps that it adds are then examined in their turn.
class Workaround {
public:
    using Test = bool (*)(const Operation &);
    using Reroute = void (*)(Route &, Operation);

    // In place of a Reroute: the next kernel in oneDNN's list runs. It is chosen along with the
    // descriptor, so it also picks the layouts that were left open. If there is none, the operation
    // runs in f32.
    static constexpr Reroute next_kernel = nullptr;

    struct Kernels {
        std::vector<dnnl_primitive_kind_t> kinds;  // all, if empty
        std::string_view name_part = "";           // of impl_info_str()
        bool can_be_generated = true;              // if not, no route can replace it
    };

    // `fault` ends the sentence "oneDNN's kernel ...".
    Workaround(const char *fault, Kernels kernels, Test strikes, Reroute reroute);
    Workaround(const Workaround &) = delete;

    // These give null if oneDNN gets the operation right.
    static const Workaround *that_strikes(const Operation &op, const Workaround *after = nullptr);
    static const Workaround *that_passes_over(const Operation &op);
    static const Workaround *that_forbids(const Operation &op);  // even making its primitive

    static bool may_pass_over(dnnl_primitive_kind_t kind, std::string_view kernel);

    void add_steps(Route &route, const Operation &op) const;
    std::string describe(const std::string &kernel) const { return kernel + " " + fault_; }
    [[noreturn]] void refuse(const std::string &kernel) const;

private:
    bool covers(dnnl_primitive_kind_t kind, std::string_view kernel) const;

    const char *fault_;
    Kernels kernels_;
    Test strikes_;
    Reroute reroute_;
};

}  // namespace dnnl::routes
