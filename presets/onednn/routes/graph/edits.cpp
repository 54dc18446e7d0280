#include <cstring>

#include "../copies.hpp"
#include "steps.hpp"

namespace dnnl::graph_routes {
namespace {

void add_in_two_parts(Route &route, Subgraph graph, const Ops &first, const Ops &second) {
    for (const OpNotes &producer : first)
        for (const logical_tensor &output : producer.outputs) {
            const auto reads = [&](const OpNotes &op) { return op.reads(output); };
            if (any_op(second, reads)) place_in_scratchpad(route, graph, output);
        }
    for (const Ops *part : {&first, &second}) {
        graph.ops = *part;
        add_ops(route, graph);
    }
}

}  // namespace

void split_before(Route &route, Subgraph graph, const OpNotes &op) {
    Ops first, second;
    for (const OpNotes &each : graph.ops) {
        const auto feeds_it = [&](const OpNotes &earlier) { return earlier.feeds(each); };
        (each.id == op.id || any_op(second, feeds_it) ? second : first).push_back(each);
    }
    add_in_two_parts(route, std::move(graph), first, second);
}

void split_after(Route &route, Subgraph graph, const OpNotes &op) {
    Ops first, second;
    for (auto each = graph.ops.rbegin(); each != graph.ops.rend(); ++each) {
        const auto is_fed = [&](const OpNotes &later) { return each->feeds(later); };
        Ops &part = each->id == op.id || any_op(first, is_fed) ? first : second;
        part.insert(part.begin(), *each);
    }
    add_in_two_parts(route, std::move(graph), first, second);
}

void split_around(Route &route, Subgraph graph, const OpNotes &op) {
    (graph.is_fed(op) ? split_before : split_after)(route, graph, op);
}

// A copy is never constant, since the cache of constants goes by address.
void add_on_row_major(Route &route, Subgraph graph, const LogicalTensors &ports) {
    std::vector<std::pair<routes::Tensor, routes::Tensor>> results;
    for (const logical_tensor &port : ports) {
        if (is_row_major(graph[port])) continue;
        const routes::Tensor given = graph.argument(port);
        graph.tensors[port.get_id()] = row_major(graph[port], logical_tensor::property_type::undef);
        graph.places.erase(port.get_id());
        place_in_scratchpad(route, graph, port);
        const auto writes = [&](const OpNotes &op) { return op.writes(port); };
        if (any_op(graph.ops, writes)) results.emplace_back(graph.argument(port), given);
        else routes::copy(route, given, graph.argument(port));
    }
    add_ops(route, graph);
    for (const auto &[result, given] : results) routes::copy(route, result, given);
}

logical_tensor unsqueezed(Subgraph &graph, const logical_tensor &port, std::size_t rank) {
    const logical_tensor given = graph[port];
    if (is_opaque_layout(given)) throw routes::NoImplementation();
    Dims dims = dims_of(given), strides = strides_of(given);
    Dim span = 1;
    for (std::size_t dim = 0; dim < dims.size(); ++dim)
        if (dims[dim] > 1) span = std::max(span, dims[dim] * strides[dim]);
    strides.insert(strides.begin(), rank - dims.size(), span);
    dims.insert(dims.begin(), rank - dims.size(), 1);

    const std::size_t id = graph.add_tensor(given.get_data_type(), dims).get_id();
    const auto property =
        is_host_scalar(given) ? logical_tensor::property_type::undef : given.get_property_type();
    if (rank > 0) graph.tensors[id] = {id, given.get_data_type(), dims, strides, property};
    graph.places.emplace(id, graph.places.at(given.get_id()));
    return graph.tensors[id];
}

logical_tensor repeated(Route &route, Subgraph &graph, const logical_tensor &port,
                        const Dims &dims) {
    const routes::Tensor given = graph.argument(unsqueezed(graph, port, dims.size()));
    Dims strides = given.layout.strides;
    for (std::size_t dim = 0; dim < dims.size(); ++dim)
        if (given.layout.dims[dim] != dims[dim]) strides[dim] = 0;
    const logical_tensor copy = graph.add_tensor(port.get_data_type(), dims);
    place_in_scratchpad(route, graph, copy);
    routes::Operation reorder(
        dnnl_reorder, route.engine,
        {{DNNL_ARG_SRC, given.reshaped(dims, strides)}, {DNNL_ARG_DST, graph.argument(copy)}});
    if (!reorder.describe()) throw routes::NoImplementation();
    route.add_primitive(reorder);
    return copy;
}

void place_in_scratchpad(Route &route, Subgraph &graph, const logical_tensor &named) {
    if (!graph.is_port(named))
        graph.places.emplace(named.get_id(), route.temporary(bytes_of(graph[named])));
}

logical_tensor add_constant(Route &route, Subgraph &graph, const std::vector<float> &values) {
    const logical_tensor made =
        graph.add_tensor(logical_tensor::data_type::f32, {Dim(values.size())});
    place_in_scratchpad(route, graph, made);
    route.add_code([values, place = graph.argument(made)](const routes::Frame &frame) {
        std::memcpy(frame.address(place), values.data(), values.size() * sizeof(float));
    });
    return made;
}

}  // namespace dnnl::graph_routes
