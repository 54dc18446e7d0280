// Turns the ops of a subgraph into compiled partitions, which become steps of a route.
#include <optional>

#include "../../graph_guards/compile.hpp"
#include "../../native/release.hpp"
#include "../../workarounds/graph/direct_calls.hpp"
#include "primitives.hpp"
#include "workaround.hpp"

namespace dnnl::graph_routes {
namespace {

// So many partitions within partitions would mean that workarounds undo each other.
constexpr int deepest = 500;

class Nesting {
public:
    Nesting() {
        if (depth_ == deepest) throw routes::NoImplementation();
        ++depth_;
    }
    ~Nesting() { --depth_; }

private:
    static inline thread_local int depth_ = 0;
};

// An End op keeps a fusion from swallowing a tensor that is also a port.
Ops with_ends(Subgraph graph) {
    for (const OpNotes &op : Ops(graph.ops))
        for (const logical_tensor &output : op.outputs) {
            const auto reads = [&](const OpNotes &each) { return each.reads(output); };
            if (graph.is_port(output) && any_op(graph.ops, reads))
                graph.add_op(op, Kind::End, {output}, {});
        }
    for (OpNotes &op : graph.ops)
        for (LogicalTensors *side : {&op.inputs, &op.outputs})
            for (logical_tensor &named : *side) named = graph[named];
    return graph.ops;
}

graph::graph graph_of(const Subgraph &graph) {
    graph::graph whole(engine::kind::cpu);
#if ONEDNN_AT_LEAST(3, 6)
    whole.set_fpmath_mode(graph.math_mode.mode, graph.math_mode.applies_to_integers);
#endif
    const Ops ops = with_ends(graph);
    for (const Ops &some : {ops, producers_of_weights(ops)})
        for (const OpNotes &op : some) whole.add_op(op.rebuild());
    whole.finalize();
    return whole;
}

// An op by itself may allow less than it does in a fusion.
void check_piece(const Subgraph &piece) {
    LogicalTensors inputs, outputs;
    for (const logical_tensor &port : piece.ports()) {
        const auto writes = [&](const OpNotes &op) { return op.writes(port); };
        (any_op(piece.ops, writes) ? outputs : inputs).push_back(port);
    }
    check_shapes(piece.ops, inputs, outputs);
}

// Few ops take a host scalar. Gives nothing if there is none to replace.
std::optional<Subgraph> without_host_scalars(Subgraph graph) {
    bool has_any = false;
    for (OpNotes &op : graph.ops)
        for (logical_tensor &input : op.inputs) {
            if (op.kind == Dropout || !is_host_scalar(graph[input])) continue;
            input = unsqueezed(graph, input, 0);
            has_any = true;
        }
    return has_any ? std::optional(graph) : std::nullopt;
}

tensor tensor_at(const logical_tensor &lt, const engine &owner, void *data) {
#if ONEDNN_AT_LEAST(3, 9)
    if (is_host_scalar(lt)) return tensor::make_scalar_tensor(lt, data);
#endif
    return {lt, owner, data};
}

// `whole` must outlive the partition, whose ops point at their neighbours in it.
void add_compiled(Route &route, const Subgraph &graph, const graph::graph &whole,
                  const partition &part) {
    using Side = std::vector<std::pair<logical_tensor, routes::Tensor>>;
    LogicalTensors inputs = part.get_input_ports(), outputs = part.get_output_ports();
    Side read, written;
    for (logical_tensor &port : inputs) port = graph[port];
    for (logical_tensor &port : outputs) port = graph[port];
    const compiled_partition compiled =
        compile_as_it_is(part, graph.ops, inputs, outputs, route.engine);
    for (const logical_tensor &port : inputs)
        read.emplace_back(compiled.query_logical_tensor(port.get_id()),
                          graph.places.at(port.get_id()));
    for (const logical_tensor &port : outputs)
        written.emplace_back(compiled.query_logical_tensor(port.get_id()),
                             graph.places.at(port.get_id()));

    route.add_traced(
        "graph partition", 0, [whole, compiled, read, written](const routes::Frame &frame) {
            stream queue = frame.stream;
            const auto opened = [&](const Side &side) {
                std::vector<tensor> tensors;
                for (const auto &[lt, place] : side)
                    tensors.push_back(tensor_at(lt, queue.get_engine(), frame.address(place)));
                return tensors;
            };
            compiled.execute(queue, opened(read), opened(written));
        });
}

}  // namespace

void add_ops(Route &route, const Subgraph &graph) {
    const Nesting nesting;
    graph::graph whole = graph_of(graph);
    Subgraph piece = graph;
    piece.is_as_given = false;
    for (const partition &part : whole.get_partitions()) {
        const std::vector<std::size_t> ids = part.get_ops();
        piece.ops.clear();
        for (const OpNotes &op : graph.ops)
            if (std::count(ids.begin(), ids.end(), op.id)) piece.ops.push_back(op);
        if (piece.ops.empty()) continue;  // only an End or a Wildcard
        for (const logical_tensor &port : part.get_output_ports())
            place_in_scratchpad(route, piece, port);
        check_piece(piece);
        if (Workaround::reroute(route, piece)) continue;
        try {
            if (!part.is_supported()) throw routes::NoImplementation();
            add_compiled(route, piece, whole, part);
        } catch (const error &) {
            add_declined(route, piece);
        }
    }
}

void add_declined(Route &route, const Subgraph &graph) {
    const LogicalTensors ports = graph.ports();
    const bool is_alone = graph.ops.size() == 1;
    const auto needs_copy = [&](const logical_tensor &port) {
        return is_alone ? !is_row_major(port) : has_gaps(port);
    };
    try {
        if (const auto other = without_host_scalars(graph)) return add_ops(route, *other);
        if (std::any_of(ports.begin(), ports.end(), needs_copy))
            return add_on_row_major(route, graph, ports);
        if (!is_alone) return split_before(route, graph, graph.ops.back());
        return add_as_primitive(route, graph, graph.ops[0]);
    } catch (const error &) {
        // oneDNN's own error tells more.
    }
    throw;
}

}  // namespace dnnl::graph_routes
