// A plan checks a step when it is added, and again only after one of the buffers has changed.
#include <unordered_set>

#include "../native/signals.hpp"
#include "../native/threads.hpp"
#include "call.hpp"
#include "hooks.hpp"
#include "primitives.hpp"

namespace dnnl::guards {
namespace {

struct Step {
    std::shared_ptr<const Primitive> primitive;
    std::vector<Entry> entries;
    std::vector<dnnl_exec_arg_t> passed = {};  // the last is for the scratchpad
    bool needs_new_call = false;               // as it is sparse, or has an empty result
    std::function<void(dnnl_stream_t, bool)> checks_itself = {};  // in place of all those

    const Signature &signature() const { return primitive->signature; }
    Call call() const { return {signature(), {entries.size(), entries.data()}}; }
};

// Empty for a partition that ran as it is, whose kernel oneDNN does not name.
std::string implementation_of(const Step &step, const routes::Trace &trace) {
    std::string joined;
    for (const std::string &kernel : trace.kernels)
        joined += (joined.empty() ? "" : " + ") + kernel;
    if (!step.primitive || !joined.empty()) return joined;
    return step.primitive->route() ? "dnnl:own_code" : kernel_of(step.primitive->entry.handle);
}

// The `state` of a plan's box. The rules keep the boxes of its memories alive.
class Plan {
public:
    explicit Plan(dnnl_stream_t stream) : stream_(stream) {}

    void add(const Box *primitive, Items<Entry> args) {
        bindweed::Lock lock;
        lock_memories(lock, args);
        Step step{nullptr, {args.begin(), args.end()}};
        in_step(steps_.size(), [&] {
            step.primitive = primitive_of(primitive);
            step.primitive->check_stream(stream_);
            check(step);
        });
        if (const std::size_t bytes = step.primitive->scratchpad_bytes; bytes > largest_) {
            scratchpad_ = step.primitive->take_scratchpad();
            largest_ = bytes;
        }
        for (const Entry &entry : args)
            if (entry.box && known_.insert(entry.box).second) {
                memories_.push_back(entry);
                checked_changes_ += changes_of(entry.box);
            }
        steps_.push_back(std::move(step));
    }

    void add(std::function<void(dnnl_stream_t, bool)> checked) {
        in_step(steps_.size(), [&] { checked(stream_, /*runs=*/false); });
        steps_.emplace_back().checks_itself = std::move(checked);
    }

    std::size_t run(std::size_t first) {
        return run_each(first, [&](Step &step) { run(step); });
    }

    _native::Profile profile(std::size_t first) {
        _native::Profile profile;
        profile.first = run_each(first, [&](Step &step) {
            routes::Trace trace;
            const routes::Tracing tracing(trace);
            const auto start = std::chrono::steady_clock::now();
            run(step);
            dnnl_stream_wait(stream_);
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
            profile.second.emplace_back(taken.count(), implementation_of(step, trace),
                                        trace.copied_bytes);
        });
        return profile;
    }

private:
    template <class Run> std::size_t run_each(std::size_t first, const Run &run_step) {
        bindweed::Lock lock;
        lock_memories(lock, {memories_.size(), memories_.data()});

        // The counts only grow, so their sum tells whether any has.
        std::uint64_t changes = 0;
        for (const Entry &entry : memories_) changes += changes_of(entry.box);
        if (changes != checked_changes_)
            for (std::size_t index = 0; index < steps_.size(); ++index)
                in_step(index, [&] { check(steps_[index]); });
        checked_changes_ = changes;

        _native::apply_thread_count();
        const std::size_t next = series_.run(first, steps_.size(), [&](std::size_t index) {
            in_step(index, [&] { run_step(steps_[index]); });
        });
        error::wrap_c_api(dnnl_stream_wait(stream_), "could not wait on a stream");
        return next;
    }

    static void check(Step &step) {
        if (step.checks_itself) return;
        const Call call = step.call();
        step.passed.assign(call.passed.begin(), call.passed.end());
        step.passed.emplace_back();
        step.needs_new_call = step.signature().is_sparse || call.has_empty_result;
    }

    void run(Step &step) {
        if (step.checks_itself) return step.checks_itself(stream_, /*runs=*/true);
        const Primitive &primitive = *step.primitive;
        const bool needs_scratchpad = primitive.scratchpad_bytes != 0;
        const dnnl_exec_arg_t scratchpad{DNNL_ARG_SCRATCHPAD,
                                         scratchpad_.get(/*allow_empty=*/true)};
        if (step.needs_new_call) {
            Call call = step.call();
            if (needs_scratchpad) call.passed.add(scratchpad);
            return primitive.run(stream_, call);
        }
        step.passed.back() = scratchpad;
        primitive.run(stream_, step.passed.data(), step.passed.size() - !needs_scratchpad);
    }

    static std::uint64_t changes_of(const Box *box) {
        const Memory *state = memory_of(box);
        return state ? state->buffer_changes : 0;
    }

    template <class Work> static void in_step(std::size_t index, const Work &work) {
        try {
            work();
        } catch (const bindweed::refusal &refusal) {
            throw bindweed::refusal("step " + std::to_string(index) + ": " + refusal.what());
        }
    }

    dnnl_stream_t stream_;
    std::vector<Step> steps_;
    signals::Series series_;
    std::vector<Entry> memories_;  // each once
    std::unordered_set<Box *> known_;
    std::uint64_t checked_changes_ = 0;

    // One serves every step, which keeps it in the cache.
    memory scratchpad_;
    std::size_t largest_ = 0;
};

}  // namespace

void note_plan(Box *self, const stream &astream) {
    self->state = std::make_shared<Plan>(astream.get());
}

void add_step(Box *self, const Box *primitive, Items<Entry> args) {
    self->state_as<Plan>()->add(primitive, args);
}

std::size_t run_plan(Box *self, std::size_t first) { return self->state_as<Plan>()->run(first); }

_native::Profile profile_plan(Box *self, std::size_t first) {
    return self->state_as<Plan>()->profile(first);
}

void add_checked_step(Box *self, std::function<void(dnnl_stream_t, bool)> step) {
    self->state_as<Plan>()->add(std::move(step));
}

}  // namespace dnnl::guards
