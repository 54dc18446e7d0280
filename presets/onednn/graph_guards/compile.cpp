// Compiling a partition.
#include "../guards/thread_count.hpp"
#include "../native/threads.hpp"
#include "caches.hpp"
#include "logical_tensor.hpp"
#include "shapes.hpp"

namespace dnnl::graph_guards {
namespace {

std::size_t place_of(std::size_t id, const LogicalTensors &list) {
    const auto has_id = [id](const logical_tensor &lt) { return lt.get_id() == id; };
    return std::find_if(list.begin(), list.end(), has_id) - list.begin();
}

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

    const Dims strides = strides_of(lt);
    const bool is_open = std::count(strides.begin(), strides.end(), DNNL_GRAPH_UNKNOWN_DIM) != 0;
    if (is_input || (has_known_dims(lt) && !is_open)) expect_complete(name, lt);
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

// The cache of compiled partitions ignores the order of the tensors, yet a kernel finds its data
// by position. So oneDNN always gets them in the order of its ports.
LogicalTensors in_port_order(const Ports &ports) {
    LogicalTensors ordered;
    for (const std::size_t place : ports.order) ordered.push_back(ports.expected[place]);
    return ordered;
}

// `any` leaves the layout to the library, but on an input many ops then divide by zero.
void settle_layouts(LogicalTensors &inputs) {
    using Layout = logical_tensor::layout_type;
    for (logical_tensor &lt : inputs)
        if (lt.get_layout_type() == Layout::any)
            lt = {lt.get_id(), lt.get_data_type(), dims_of(lt), Layout::strided,
                  lt.get_property_type()};
}

void complete(const char *side, Ports &ports, const compiled_partition &compiled) {
    for (logical_tensor &lt : ports.expected) {
        lt = compiled.query_logical_tensor(lt.get_id());
        allow_layout(lt);
        check_fields(lt);
        expect_complete(side, lt);
    }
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
    settle_layouts(notes->inputs.expected);
    notes->target = target;
    notes->source = self;

    std::shared_lock<std::shared_mutex> lock;
    const auto part = notes_of<PartitionNotes>(self);
    if (part) {
        check_shapes(part->ops, inputs, outputs);
        lock = std::shared_lock(part->source->partitioning);
    }
    _native::apply_thread_count();
    notes->threads = guards::thread_count();
    keep_for_cache(target);
    compiled_partition compiled = compile_or_flush(self, *notes);

    complete("inputs", notes->inputs, compiled);
    complete("outputs", notes->outputs, compiled);
    if (part) {
        check_layouts(part->ops, notes->inputs.expected);
        check_layouts(part->ops, notes->outputs.expected);
    }
    notes->in_place = compiled.get_inplace_ports();
#if DNNL_VERSION_MINOR >= 13
    notes->scratchpad_bytes = compiled.get_scratchpad_logical_tensor().get_mem_size();
#endif
    attach(compiled, notes);
    return compiled;
}

}  // namespace dnnl::graph_guards
