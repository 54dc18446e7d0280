#include "compile.hpp"

#include "../guards/thread_count.hpp"
#include "../native/release.hpp"
#include "../native/threads.hpp"
#include "../routes/graph/detour.hpp"
#include "../workarounds/graph/direct_calls.hpp"
#include "caches.hpp"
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
    Ports matched{given, {}};
    for (const logical_tensor &port : ports) {
        matched.order.push_back(place_of(port.get_id(), given));
        if (matched.order.back() == given.size()) refuse(side, wanted, ids_of(given));
    }
    return matched;
}

// Fills in what the caller left for the compile to choose.
void complete(const char *side, Ports &ports, const compiled_partition &compiled) {
    for (logical_tensor &expected : ports.expected) {
        const logical_tensor actual = compiled.query_logical_tensor(expected.get_id());
        allow_layout(actual);
        check_fields(actual);
        expect_complete(side, actual);
        if (!has_known_strides(expected) || !same_layout(expected, actual)) expected = actual;
    }
}

compiled_partition compile_directly(const partition &source, const Ops &ops, CompiledNotes &notes) {
    compiled_partition compiled =
        compile_as_it_is(source, ops, in_port_order(notes.inputs, notes.inputs.expected),
                         in_port_order(notes.outputs, notes.outputs.expected), notes.target);
    complete("inputs", notes.inputs, compiled);
    complete("outputs", notes.outputs, compiled);
    notes.in_place = compiled.get_inplace_ports();
#if ONEDNN_AT_LEAST(3, 13)
    notes.scratchpad_bytes = compiled.get_scratchpad_logical_tensor().get_mem_size();
#endif
    return compiled;
}

// The handle holds no kernel, so it asks for no scratchpad and offers no ports in place. Yet any
// input may share its buffer with an output like it, as oneDNN might have offered.
compiled_partition handle_for_route(const partition &source, CompiledNotes &notes) {
    for (const logical_tensor &input : notes.inputs.expected)
        for (const logical_tensor &output : notes.outputs.expected)
            if (dims_of(input) == dims_of(output) && reach_of(input) == reach_of(output))
                notes.in_place.emplace_back(input.get_id(), output.get_id());
    dnnl_graph_compiled_partition_t made = nullptr;
    error::wrap_c_api(dnnl_graph_compiled_partition_create(&made, source.get()),
                      "could not create compiled_partition");
    return made;
}

compiled_partition compile_or_reroute(const partition &source, const PartitionNotes &part,
                                      CompiledNotes &notes) {
    const KnownShapes known = check_shapes(part.ops, notes.inputs.expected, notes.outputs.expected);
    notes.gives_zeros =
        notes.target.get_kind() == engine::kind::cpu && gives_zeros(part.ops, known);
    notes.route = graph_routes::route_round_faults(part, known, notes);
    if (notes.route) return handle_for_route(source, notes);
    try {
        const std::shared_lock lock(part.source->partitioning);
        return compile_directly(source, part.ops, notes);
    } catch (const error &) {
        notes.route = graph_routes::route_round_error(part, known, notes);
        if (!notes.route) throw;
        return handle_for_route(source, notes);
    }
}

}  // namespace

compiled_partition compile_as_it_is(const partition &source, const Ops &ops, LogicalTensors inputs,
                                    LogicalTensors outputs, const engine &target) {
    for (LogicalTensors *side : {&inputs, &outputs})
        for (logical_tensor &port : *side) port = with_usual_strides(ops, port);
    try {
        return source.compile(inputs, outputs, target);
    } catch (...) {
        // An exception from inside leaves an entry in the cache that points at these ops.
        flush_compiled_partitions();
        throw;
    }
}

compiled_partition compile(const partition &self, const LogicalTensors &inputs,
                           const LogicalTensors &outputs, const engine &target) {
    if (!self.is_supported() || !target) return self.compile(inputs, outputs, target);  // throws

    const auto notes = std::make_shared<CompiledNotes>();
    notes->inputs = match("inputs", inputs, self.get_input_ports(), true);
    notes->outputs = match("outputs", outputs, self.get_output_ports(), false);
    settle_layouts(notes->inputs.expected);
    notes->target = target;
    notes->source = self;

    _native::apply_thread_count();
    notes->threads = guards::thread_count();
    keep_for_cache(target);
    const auto part = notes_of<PartitionNotes>(self);
    compiled_partition compiled =
        part ? compile_or_reroute(self, *part, *notes) : compile_directly(self, {}, *notes);
    attach(compiled, notes);
    return compiled;
}

logical_tensor query_port(const compiled_partition &self, std::size_t id) {
    const auto notes = notes_of<CompiledNotes>(self);
    if (notes)
        for (const Ports *ports : {&notes->inputs, &notes->outputs}) {
            const std::size_t place = place_of(id, ports->expected);
            if (place < ports->expected.size()) return ports->expected[place];
        }
    const logical_tensor found = notes ? unset_logical_tensor() : self.query_logical_tensor(id);
    if (found.data.id != id || id == no_id)
        refuse("tid", "the id of an input or an output of the partition", id);
    return found;
}

}  // namespace dnnl::graph_guards
