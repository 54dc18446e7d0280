// Compiling a partition.
#include "../guards/thread_count.hpp"
#include "../native/release.hpp"
#include "../native/threads.hpp"
#include "caches.hpp"
#include "faults.hpp"
#include "logical_tensor.hpp"

namespace dnnl::graph_guards {
namespace {

Dims ids_of(const LogicalTensors &list) {
    Dims ids;
    for (const logical_tensor &lt : list) ids.push_back(lt.get_id());
    return ids;
}

// What is left open is for the compile to choose.
void check_given(const std::string &name, const logical_tensor &lt, bool is_input) {
    using Layout = logical_tensor::layout_type;
    if (is_input && !has_known_dims(lt)) refuse(name, "known dimensions", describe(lt));
    if (lt.get_layout_type() == Layout::undef)
        refuse(name, "a strided, opaque or `any` layout", describe(lt));
    if (lt.get_layout_type() == Layout::any) return;
    const bool is_opaque = lt.get_layout_type() == Layout::opaque;
    if (is_input || has_known_strides(lt) || (is_opaque && has_known_dims(lt)))
        expect_complete(name, lt);
}

Ports match(const char *side, const LogicalTensors &given, const LogicalTensors &ports,
            bool is_input) {
    const std::string wanted = text("the partition's tensors ", ids_of(ports));
    for (std::size_t index = 0; index < given.size(); ++index) {
        const logical_tensor &lt = given[index];
        const std::string name = text(side, "[", index, "]");
        expect_usable(name, lt);
        const std::size_t port = place_of(lt.get_id(), ports);
        if (port == ports.size()) refuse(name, "one of " + wanted, describe(lt));
        if (lt.get_data_type() != ports[port].get_data_type())
            refuse(name, "the data type of " + describe(ports[port]), describe(lt));
        check_given(name, lt, is_input);
        const logical_tensor &first = given[place_of(lt.get_id(), given)];
        if (!first.is_equal(lt)) refuse(name, describe(first) + " again", describe(lt));
    }
    Ports matched{given, given, {}};
    for (const logical_tensor &port : ports) {
        matched.order.push_back(place_of(port.get_id(), given));
        if (matched.order.back() == given.size()) refuse(side, wanted, ids_of(given));
    }
    return matched;
}

// The cache of compiled partitions ignores the order of the tensors, yet a kernel finds its data
// by position. So oneDNN always gets them in the order of its ports.
LogicalTensors in_port_order(const Ports &ports) {
    LogicalTensors ordered;
    for (const std::size_t place : ports.order) ordered.push_back(ports.compiled[place]);
    return ordered;
}

// `any` leaves the layout to the library, but on an input many ops then divide by zero.
void settle_layouts(Ports &inputs) {
    for (logical_tensor &lt : inputs.expected)
        if (lt.get_layout_type() == logical_tensor::layout_type::any)
            lt = row_major(lt, lt.get_property_type());
    inputs.compiled = inputs.expected;
}

// Fills in what the caller left for the compile to choose.
void complete(const char *side, Ports &ports, const compiled_partition &compiled) {
    for (std::size_t place = 0; place < ports.expected.size(); ++place) {
        logical_tensor &expected = ports.expected[place], &actual = ports.compiled[place];
        const bool differs =
            has_known_strides(expected)
            && (dims_of(expected) != dims_of(actual) || strides_of(expected) != strides_of(actual));
        actual = compiled.query_logical_tensor(actual.get_id());
        allow_layout(actual);
        check_fields(actual);
        expect_complete(side, actual);
        if (!differs) expected = actual;
    }
}

bool gives_zeros(const Ops &ops, const KnownShapes &known) {
    return any_op(ops, [&](const OpNotes &op) {
        const auto first = op.inputs.empty() ? known.end() : known.find(op.inputs[0].get_id());
        return first != known.end() && sums_empty_batch(op, first->second);
    });
}

compiled_partition compile_or_flush(const partition &source, const CompiledNotes &notes) {
    try {
        return source.compile(in_port_order(notes.inputs), in_port_order(notes.outputs),
                              notes.target);
    } catch (...) {
        // An exception from inside leaves an entry in the cache that points at these ops.
        flush_compiled_partitions();
        throw;
    }
}

}  // namespace

compiled_partition compile(const partition &self, const LogicalTensors &inputs,
                           const LogicalTensors &outputs, const engine &target) {
    if (!self.is_supported() || !target) return self.compile(inputs, outputs, target);  // throws

    const auto notes = std::make_shared<CompiledNotes>();
    notes->inputs = match("inputs", inputs, self.get_input_ports(), true);
    notes->outputs = match("outputs", outputs, self.get_output_ports(), false);
    settle_layouts(notes->inputs);
    notes->target = target;
    notes->source = self;

    std::shared_lock<std::shared_mutex> lock;
    const auto part = notes_of<PartitionNotes>(self);
    if (part) {
        const KnownShapes known = check_shapes(part->ops, inputs, outputs);
        notes->gives_zeros =
            target.get_kind() == engine::kind::cpu && gives_zeros(part->ops, known);
        for (logical_tensor &lt : notes->inputs.compiled) lt = in_sound_shape(part->ops, known, lt);
        for (Ports *ports : {&notes->inputs, &notes->outputs})
            for (logical_tensor &lt : ports->compiled) lt = in_sound_layout(part->ops, lt);
        lock = std::shared_lock(part->source->partitioning);
    }
    _native::apply_thread_count();
    notes->threads = guards::thread_count();
    keep_for_cache(target);
    compiled_partition compiled = compile_or_flush(self, *notes);

    complete("inputs", notes->inputs, compiled);
    complete("outputs", notes->outputs, compiled);
    notes->in_place = compiled.get_inplace_ports();
#if ONEDNN_AT_LEAST(3, 13)
    notes->scratchpad_bytes = compiled.get_scratchpad_logical_tensor().get_mem_size();
#endif
    attach(compiled, notes);
    return compiled;
}

logical_tensor query_port(const compiled_partition &self, std::size_t id) {
    if (const auto notes = notes_of<CompiledNotes>(self))
        for (const Ports *ports : {&notes->inputs, &notes->outputs}) {
            const std::size_t place = place_of(id, ports->expected);
            if (place < ports->expected.size()) return ports->expected[place];
        }
    const logical_tensor found = self.query_logical_tensor(id);
    if (found.data.id != id || id == no_id)
        refuse("tid", "the id of an input or an output of the partition", id);
    return found;
}

}  // namespace dnnl::graph_guards
