// The steps that really run in place of a primitive that oneDNN would get wrong.
#pragma once

#include <functional>

#include <bindweed/box.hpp>

#include "operation.hpp"
#include "trace.hpp"

namespace dnnl::routes {

class Workaround;

// One run of a route.
struct Frame {
    dnnl::stream stream;
    bindweed::Items<dnnl_exec_arg_t> arguments;
    char *scratchpad, *temporaries;

    memory open(const Tensor &tensor) const;
    char *address(const Tensor &tensor) const;  // of its buffer, so without a submemory's offset
};

// What `Route::add` throws.
struct NoImplementation : error {
    NoImplementation() : error(dnnl_unimplemented, "could not create a primitive descriptor") {}
};

// It is built once, and can then run in many threads at once. It works on a CPU only.
class Route {
public:
    using Step = std::function<void(const Frame &)>;

    explicit Route(const dnnl::engine &engine) : engine(engine) {}

    const dnnl::engine engine;

    // It is undefined until a step writes it.
    Tensor temporary(const memory::desc &md);

    // Adds the operation, or the steps of the workaround that it needs.
    void add(Operation op);

    // The same for one whose `describe` has just succeeded.
    void add_described(const Operation &op);

    // Adds an operation that is described, with no look at the workarounds.
    void add_primitive(const Operation &op);

    // For a workaround that leaves a described operation as it is. Later ones still examine it.
    void pass_on(const Operation &op);

    // Adds the operation as each run finds it, once its run-time shapes are known.
    void add_at_each_run(const Operation &op);

    void add_code(Step step) { steps_.push_back(std::move(step)); }

    // The same for code that a profile should show.
    void add_traced(const std::string &kernel, std::size_t copied_bytes, Step step);

    // Each run takes the steps that one of the two functions adds.
    void add_choice(std::function<bool(const Frame &)> test, const std::function<void()> &add_if_so,
                    const std::function<void()> &add_if_not);

    std::size_t scratchpad_bytes() const { return temporary_bytes_ + kernel_bytes_; }

    // Both sides of a choice count, and nothing that waits for run-time shapes.
    const Trace &planned() const { return planned_; }

    // Those that it works round, each as a kernel's name and the rest of a sentence.
    const std::vector<std::string> &faults() const { return faults_; }

    // `scratchpad` must be aligned to 64 bytes.
    void run(const stream &queue, bindweed::Items<dnnl_exec_arg_t> arguments,
             void *scratchpad) const;

private:
    friend class Workaround;

    std::vector<Step> steps_;
    Trace planned_;
    std::vector<std::string> faults_;
    std::size_t temporary_bytes_ = 0;
    std::vector<const Workaround *> at_work_;  // outermost first

    // The kernels share the start of the scratchpad, so the temporaries come after the largest.
    std::size_t kernel_bytes_ = 0;
};

// A scratchpad for one run of the route.
memory scratchpad_for(const Route &route);

}  // namespace dnnl::routes
