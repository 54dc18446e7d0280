#include "route.hpp"

#include <mutex>
#include <utility>

#include "copies.hpp"
#include "unfusing.hpp"
#include "workaround.hpp"

namespace dnnl::routes {
namespace {

constexpr std::size_t deepest = 12;  // of workarounds within workarounds; more would be a circle

std::size_t aligned(std::size_t bytes) { return (bytes + 63) / 64 * 64; }

dnnl_memory_t argument_of(const Frame &frame, int key) {
    const auto found = std::find_if(frame.arguments.begin(), frame.arguments.end(),
                                    [&](const dnnl_exec_arg_t &each) { return each.arg == key; });
    return found->memory;
}

// A reorder into or out of a temporary is a copy. So is another elementwise step that fills a
// temporary from the caller's data, as in dequantizing.
std::size_t bytes_copied_by(const Operation &op) {
    if (op.kind != dnnl_reorder && op.kind != dnnl_binary && op.kind != dnnl_eltwise) return 0;
    const auto is_temporary = [&](int key) {
        return op.has(key) && op.tensors.at(key).key == Tensor::temporary;
    };
    const bool is_copy = op.kind == dnnl_reorder
                             ? is_temporary(DNNL_ARG_SRC) || is_temporary(DNNL_ARG_DST)
                             : !is_temporary(DNNL_ARG_SRC) && is_temporary(DNNL_ARG_DST);
    return is_copy ? op.dst().elements() * guards::bits_of(op.dst().type) / 8 : 0;
}

// The routes for the shapes of earlier runs. A run has one to itself.
class LateRoutes {
public:
    explicit LateRoutes(const Operation &op) : op_(op) {}

    void run(const Frame &frame) {
        std::map<int, memory::desc> shapes;
        for (const auto &[key, tensor] : op_.tensors)
            if (tensor.layout.is_runtime) shapes.emplace(key, frame.open(tensor).get_desc());
        std::unique_ptr<Built> built = take();
        if (!built || built->shapes != shapes) built = build(shapes);
        built->route.run(frame.stream, frame.arguments, built->scratchpad.get_data_handle());
        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(built));
    }

private:
    struct Built {
        std::map<int, memory::desc> shapes;
        Route route;
        memory scratchpad = {};
    };

    std::unique_ptr<Built> take() {
        const std::lock_guard lock(mutex_);
        if (idle_.empty()) return nullptr;
        std::unique_ptr<Built> last = std::move(idle_.back());
        idle_.pop_back();
        return last;
    }

    std::unique_ptr<Built> build(const std::map<int, memory::desc> &shapes) const {
        Operation known = op_;
        for (const auto &[key, md] : shapes)
            known.tensors.at(key) = Tensor::argument(op_.tensors.at(key).key, md);
        auto built = std::make_unique<Built>(Built{shapes, Route(op_.engine)});
        std::map<int, memory::desc> copies;
        if (!known.describe() || known.is_reference())
            for (const auto &[key, md] : shapes) copies.emplace(key, guards::row_major(known[key]));
        add_on_copies(built->route, known, copies);
        built->scratchpad = scratchpad_for(built->route);
        return built;
    }

    const Operation op_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Built>> idle_;
};

}  // namespace

char *Frame::address(const Tensor &tensor) const {
    void *start = temporaries;
    if (tensor.key != Tensor::temporary)
        dnnl_memory_get_data_handle(argument_of(*this, tensor.key), &start);
    return static_cast<char *>(start) + tensor.offset;
}

memory Frame::open(const Tensor &tensor) const {
    if (tensor.is_whole) return memory(argument_of(*this, tensor.key), /*weak=*/true);
    return memory(tensor.md, stream.get_engine(), address(tensor));
}

Tensor Route::temporary(const memory::desc &md) {
    const Tensor made{md, Layout(md.get()), Tensor::temporary, temporary_bytes_, false};
    temporary_bytes_ += aligned(std::max(md.get_size(), made.layout.parts[0].reach));
    return made;
}

void Route::add(Operation op) {
    if (!op.describe()) return add_widened(*this, op);
    // The backward pass of a channels-first convolution picks its weights' layout, whatever it got.
    if (op.kind == dnnl_convolution && op.has(DNNL_ARG_WEIGHTS)) {
        const memory::desc picked = op.pd.weights_desc(0);
        if (picked != op.tensors.at(DNNL_ARG_WEIGHTS).md)
            return add_on_copies(*this, op, {{DNNL_ARG_WEIGHTS, picked}});
    }
    add_described(op);
}

void Route::add_described(const Operation &op) {
    if (at_work_.size() > deepest) throw NoImplementation();
    if (const Workaround *found = Workaround::that_strikes(op)) found->add_steps(*this, op);
    else add_primitive(op);
}

void Route::pass_on(const Operation &op) {
    if (const Workaround *found = Workaround::that_strikes(op, at_work_.back()))
        found->add_steps(*this, op);
    else add_primitive(op);
}

void Route::add_primitive(const Operation &op) {
    std::map<int, Tensor> tensors = op.arguments();
    const memory::desc workspace = op.pd.workspace_desc(), scratchpad = op.pd.scratchpad_desc();
    kernel_bytes_ = std::max(kernel_bytes_, aligned(scratchpad.get_size()));
    const auto given = tensors.find(DNNL_ARG_WORKSPACE);
    std::optional<Tensor> kept;
    if (workspace.is_zero()) {
        if (given != tensors.end()) tensors.erase(given);
    } else if (given == tensors.end()) {
        tensors.emplace(DNNL_ARG_WORKSPACE, temporary(workspace));
    } else if (given->second.md != workspace) {
        if (!op.is_backward()) kept = given->second;
        given->second = kept ? temporary(workspace) : converted(*this, given->second, workspace);
    }

    const auto run_step = [step = primitive(op.pd.get()), tensors, scratchpad](const Frame &frame) {
        std::vector<memory> opened;
        std::vector<dnnl_exec_arg_t> passed;
        opened.reserve(tensors.size() + 1);
        passed.reserve(tensors.size() + 1);
        const auto pass = [&](int key, memory mem) {
            passed.push_back({key, mem.get()});
            opened.push_back(std::move(mem));
        };
        for (const auto &[key, tensor] : tensors) pass(key, frame.open(tensor));
        if (!scratchpad.is_zero())
            pass(DNNL_ARG_SCRATCHPAD, {scratchpad, frame.stream.get_engine(), frame.scratchpad});
        error::wrap_c_api(
            dnnl_primitive_execute(step.get(), frame.stream.get(), passed.size(), passed.data()),
            "could not execute a primitive");
    };
    add_traced(op.kernel, bytes_copied_by(op), run_step);
    if (kept) copy(*this, tensors.at(DNNL_ARG_WORKSPACE), *kept);
}

void Route::add_traced(const std::string &kernel, std::size_t copied_bytes, Step step) {
    planned_.add(kernel, copied_bytes);
    add_code([=](const Frame &frame) {
        if (Trace::active) Trace::active->add(kernel, copied_bytes);
        step(frame);
    });
}

void Route::add_at_each_run(const Operation &op) {
    add_code(
        [routes = std::make_shared<LateRoutes>(op)](const Frame &frame) { routes->run(frame); });
}

void Route::add_choice(std::function<bool(const Frame &)> test,
                       const std::function<void()> &add_if_so,
                       const std::function<void()> &add_if_not) {
    const auto steps_of = [&](const std::function<void()> &add_some) {
        std::vector<Step> earlier = std::exchange(steps_, {});
        add_some();
        return std::exchange(steps_, std::move(earlier));
    };
    add_code(
        [test, if_so = steps_of(add_if_so), if_not = steps_of(add_if_not)](const Frame &frame) {
            for (const Step &step : test(frame) ? if_so : if_not) step(frame);
        });
}

void Route::run(const stream &queue, bindweed::Items<dnnl_exec_arg_t> arguments,
                void *scratchpad) const {
    char *const start = static_cast<char *>(scratchpad);
    const Frame frame{queue, arguments, start, start + kernel_bytes_};
    for (const Step &step : steps_) step(frame);
}

memory scratchpad_for(const Route &route) {
    const memory::dim size = route.scratchpad_bytes();
    return memory({{size}, memory::data_type::u8, memory::format_tag::a}, route.engine);
}

}  // namespace dnnl::routes
