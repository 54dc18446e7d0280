// Running a compiled partition, which takes its tensors by position and reads only their address.
#include <bindweed/shim.hpp>

#include "../guards/hooks.hpp"
#include "../guards/thread_count.hpp"
#include "../native/release.hpp"
#include "../native/threads.hpp"
#include "../routes/graph/detour.hpp"
#include "../workarounds/graph/direct_calls.hpp"
#include "logical_tensor.hpp"

namespace dnnl::graph_guards {
namespace {

using Boxes = bindweed::Items<bindweed::Box *>;

struct Operand {
    const char *side;
    std::size_t index;
    const tensor *value;
    const logical_tensor *expected;      // null for the scratchpad
    std::shared_ptr<TensorNotes> notes;  // null for a tensor from the C API
    std::uintptr_t start = 0, end = 0;

    std::string name() const { return expected ? text(side, "[", index, "]") : side; }
};

Operand operand(const char *side, std::size_t index, const tensor &value,
                const logical_tensor *expected, bool is_written) {
    Operand found{side, index, &value, expected, notes_of<TensorNotes>(value)};
    if (!value) refuse(found.name(), "a tensor", "an empty handle");
    if (!found.notes || found.notes->is_scalar) return found;
    found.start = reinterpret_cast<std::uintptr_t>(value.get_data_handle());
    found.end = found.start + found.notes->reach;
    if (found.notes->reach == 0) return found;
    if (!found.start) refuse(found.name(), "a tensor with data", "one with a null handle");
    if (is_written && found.notes->readonly)
        refuse(found.name(), "a writable buffer", "a read-only one");
    return found;
}

bool is_in_place(const CompiledNotes &compiled, std::size_t input, std::size_t output) {
    const auto &pairs = compiled.in_place;
    return std::count(pairs.begin(), pairs.end(), std::pair(input, output)) != 0;
}

void check_identity(const CompiledNotes &compiled, const Operand &given) {
    if (!given.notes) return;
    const logical_tensor &wanted = *given.expected, &got = given.notes->described;
    if (got.get_id() != wanted.get_id() && !is_in_place(compiled, got.get_id(), wanted.get_id()))
        refuse(given.name(), describe(wanted) + ", in the order given to compile()", describe(got));
    if (!same_layout(wanted, got)) refuse(given.name(), describe(wanted), describe(got));
    if (given.notes->is_scalar != is_host_scalar(wanted))
        refuse(given.name(), given.notes->is_scalar ? "a tensor on the engine" : "a host scalar",
               given.notes->is_scalar ? "a host scalar" : "a tensor on the engine");
}

std::vector<Operand> checked(const CompiledNotes &compiled, const char *side, Boxes boxes,
                             const Ports &ports, bool is_written) {
    if (boxes.size() != ports.expected.size())
        refuse(side, text(ports.expected.size(), " tensors, as given to compile()"), boxes.size());
    std::vector<Operand> operands;
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const tensor &value = bindweed::get<tensor>(boxes[index]);
        operands.push_back(operand(side, index, value, &ports.expected[index], is_written));
        check_identity(compiled, operands.back());
    }
    return operands;
}

void expect_apart(const CompiledNotes &compiled, const Operand &written, const Operand &other) {
    if (std::max(written.start, other.start) >= std::min(written.end, other.end)) return;
    if (written.expected && other.expected) {
        const std::size_t from = other.expected->get_id(), to = written.expected->get_id();
        const bool coincide = written.start == other.start;
        if (coincide && (from == to || is_in_place(compiled, from, to))) return;
        // Slices of one larger tensor may interleave without sharing an element.
        if (!coincide && has_gaps(*written.expected) && has_gaps(*other.expected)) return;
    }
    refuse(written.name(), "a buffer of its own, except as get_inplace_ports() allows",
           "one that overlaps " + other.name());
}

void check_scratchpad(const CompiledNotes &compiled, const tensor &scratchpad,
                      std::vector<Operand> &written) {
    written.push_back(operand("scratchpad", 0, scratchpad, nullptr, true));
    const auto &notes = written.back().notes;
    if (!notes) return;
    const std::size_t bytes = notes->is_scalar || has_gaps(notes->described) ? 0 : notes->reach;
    if (bytes < compiled.scratchpad_bytes)
        refuse("scratchpad", text("at least ", compiled.scratchpad_bytes, " contiguous bytes"),
               describe(notes->described));
}

std::vector<void *> data_of(const std::vector<Operand> &operands) {
    std::vector<void *> addresses;
    for (const Operand &each : operands) {
        if (!each.expected) continue;
        const bool is_scalar = is_host_scalar(*each.expected);
        if (is_scalar && !each.notes)
            refuse(each.name(), "a scalar from make_scalar_tensor()", "one from the C API");
        addresses.push_back(is_scalar ? &each.notes->scalar : each.value->get_data_handle());
    }
    return addresses;
}

std::vector<tensor> as_given(Boxes boxes) {
    std::vector<tensor> tensors;
    for (bindweed::Box *box : boxes) tensors.push_back(bindweed::get<tensor>(box));
    return tensors;
}

void run(const compiled_partition &self, stream &queue, const std::vector<tensor> &inputs,
         const std::vector<tensor> &outputs, [[maybe_unused]] const tensor &scratchpad) {
#if ONEDNN_AT_LEAST(3, 13)
    self.execute(queue, inputs, outputs, scratchpad);
#else
    self.execute(queue, inputs, outputs);
#endif
}

void check_and_run(const compiled_partition &self, stream &queue, Boxes input_boxes,
                   Boxes output_boxes, bindweed::Box *scratchpad_box, bool runs) {
    bindweed::Lock lock;  // against set_data_handle
    for (const Boxes &boxes : {input_boxes, output_boxes})
        for (bindweed::Box *box : boxes) lock.add(box, false);
    lock.add(scratchpad_box, false);
    lock.acquire();
    const tensor scratchpad =
        scratchpad_box ? bindweed::get<const tensor>(scratchpad_box) : tensor();
    _native::apply_thread_count();

    const auto compiled = notes_of<CompiledNotes>(self);
    if (!compiled) {
        if (runs) run(self, queue, as_given(input_boxes), as_given(output_boxes), scratchpad);
        return;
    }
    if (queue.get_engine() != compiled->target)
        refuse("astream", "a stream of the engine given to compile()", "one of another engine");

    const auto inputs = checked(*compiled, "inputs", input_boxes, compiled->inputs, false);
    auto written = checked(*compiled, "outputs", output_boxes, compiled->outputs, true);
    if (scratchpad) check_scratchpad(*compiled, scratchpad, written);
    for (auto output = written.begin(); output != written.end(); ++output) {
        for (const Operand &input : inputs) expect_apart(*compiled, *output, input);
        for (auto earlier = written.begin(); earlier != output; ++earlier)
            expect_apart(*compiled, *output, *earlier);
    }
    if (!runs) return;
    const std::vector<tensor> sources = as_given(input_boxes), results = as_given(output_boxes);
    if (compiled->gives_zeros) {
        for (std::size_t index = 0; index < results.size(); ++index)
            write_zeros(compiled->outputs.expected[index], results[index].get_data_handle(), queue);
        return;
    }
    for (const Operand &input : inputs)
        if (input.start && input.expected->data.property == dnnl_graph_tensor_property_constant)
            note_constant(input.value->get_data_handle(), input.notes->binding);

    const guards::ThreadCount limit(std::min(guards::thread_count(), compiled->threads));
    if (compiled->route)
        return graph_routes::run_route(*compiled, queue, data_of(inputs), data_of(written));
    run(self, queue, in_port_order(compiled->inputs, sources),
        in_port_order(compiled->outputs, results), scratchpad);
}

}  // namespace

void execute(const compiled_partition &self, stream &queue, Boxes inputs, Boxes outputs,
             bindweed::Box *scratchpad) {
    check_and_run(self, queue, inputs, outputs, scratchpad, /*runs=*/true);
}

// The rules keep the boxes alive.
std::vector<op::kind> add_to_plan(bindweed::Box *plan, const compiled_partition &partition,
                                  Boxes inputs, Boxes outputs) {
    if (!partition)
        throw bindweed::refusal("a compiled partition is empty: make it with compile()");
    const std::vector read(inputs.begin(), inputs.end()), written(outputs.begin(), outputs.end());
    guards::add_checked_step(plan, [=](dnnl_stream_t handle, bool runs) {
        stream queue(handle, /*weak=*/true);
        check_and_run(partition, queue, {read.size(), read.data()},
                      {written.size(), written.data()}, nullptr, runs);
    });
    std::vector<op::kind> kinds;
    const auto compiled = notes_of<CompiledNotes>(partition);
    if (const auto source = compiled ? notes_of<PartitionNotes>(compiled->source) : nullptr)
        for (const OpNotes &op : source->ops) kinds.push_back(op.kind);
    return kinds;
}

}  // namespace dnnl::graph_guards
