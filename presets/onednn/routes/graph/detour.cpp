#include "detour.hpp"

#include <cstring>
#include <optional>

#include "workaround.hpp"

namespace dnnl::graph_routes {
namespace {

constexpr int first_key = routes::Tensor::temporary + 1;

// Nothing if some shape is unknown, or if a result is empty, since oneDNN then runs no kernel.
std::optional<Subgraph> subgraph_of(const PartitionNotes &part, const KnownShapes &known,
                                    const CompiledNotes &notes) {
    if (notes.target.get_kind() != engine::kind::cpu || notes.gives_zeros) return {};
    Subgraph graph;
    graph.math_mode = part.source->math_mode;
    graph.target = notes.target;
    for (const OpNotes &op : part.ops) {
        if (op.kind != Kind::End) graph.ops.push_back(op);
        for (const logical_tensor &output : op.outputs) {
            const std::size_t id = output.get_id();
            if (!known.count(id) || elements(known.at(id)) == 0) return {};
            graph.tensors[id] = dense(id, output.get_data_type(), known.at(id));
        }
    }
    int key = first_key;
    for (const Ports *side : {&notes.inputs, &notes.outputs})
        for (const logical_tensor &port : side->expected) {
            const std::size_t id = port.get_id();
            const bool is_settled = has_known_strides(port) || is_opaque_layout(port);
            if (is_settled) graph.tensors[id] = port;
            graph.places.emplace(id,
                                 routes::Tensor::argument(key++, bytes_of(graph.tensors.at(id))));
        }
    return graph;
}

template <class AddSteps>
std::shared_ptr<Route> route_of(const std::optional<Subgraph> &graph, CompiledNotes &notes,
                                const AddSteps &add_steps) {
    if (!graph || graph->ops.empty()) return nullptr;
    const auto route = std::make_shared<Route>(notes.target);
    if (!add_steps(*route, *graph)) return nullptr;
    for (logical_tensor &port : notes.outputs.expected) port = (*graph)[port];
    return route;
}

}  // namespace

std::shared_ptr<Route> route_round_faults(const PartitionNotes &part, const KnownShapes &known,
                                          CompiledNotes &notes) {
    return route_of(subgraph_of(part, known, notes), notes, Workaround::reroute);
}

std::shared_ptr<Route> route_round_error(const PartitionNotes &part, const KnownShapes &known,
                                         CompiledNotes &notes) {
    return route_of(subgraph_of(part, known, notes), notes,
                    [](Route &route, const Subgraph &graph) {
                        add_declined(route, graph);
                        return true;
                    });
}

void run_route(const CompiledNotes &notes, stream &queue, const std::vector<void *> &inputs,
               const std::vector<void *> &outputs) {
    std::vector<memory> ports;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const memory::desc md = bytes_of(notes.inputs.expected[index]);
        // A later step may read an input that an earlier one overwrote in place.
        const bool is_shared = std::count(outputs.begin(), outputs.end(), inputs[index]);
        ports.emplace_back(md, notes.target, is_shared ? DNNL_MEMORY_ALLOCATE : inputs[index]);
        if (is_shared) std::memcpy(ports.back().get_data_handle(), inputs[index], md.get_size());
    }
    for (std::size_t index = 0; index < outputs.size(); ++index)
        ports.emplace_back(bytes_of(notes.outputs.expected[index]), notes.target, outputs[index]);

    std::vector<dnnl_exec_arg_t> arguments;
    for (const memory &port : ports)
        arguments.push_back({first_key + int(arguments.size()), port.get()});
    const memory scratchpad = routes::scratchpad_for(*notes.route);
    notes.route->run(queue, {arguments.size(), arguments.data()}, scratchpad.get_data_handle());
    queue.wait();
}

}  // namespace dnnl::graph_routes
