#include "subgraph.hpp"

#include "post_ops.hpp"

namespace dnnl::graph_routes {
namespace {

template <class Taken> std::size_t unused_id(const Taken &is_taken) {
    std::size_t id = 0;
    while (is_taken(id)) ++id;
    return id;
}

}  // namespace

LogicalTensors Subgraph::ports() const {
    LogicalTensors found;
    for (const OpNotes &op : ops)
        for (const LogicalTensors *side : {&op.inputs, &op.outputs})
            for (const logical_tensor &named : *side)
                if (is_port(named) && !is_among(named, found)) found.push_back((*this)[named]);
    return found;
}

OpNotes &Subgraph::own(const OpNotes &op) {
    const auto is_same = [&](const OpNotes &each) { return each.id == op.id; };
    return *std::find_if(ops.begin(), ops.end(), is_same);
}

std::size_t Subgraph::count(std::initializer_list<Kind> kinds) const {
    const auto counts = [&](const OpNotes &op) { return op.is_any(kinds); };
    return std::count_if(ops.begin(), ops.end(), counts);
}

bool Subgraph::is_fed(const OpNotes &op) const {
    return any_op(ops, [&](const OpNotes &earlier) { return earlier.feeds(op); });
}

const OpNotes *Subgraph::producer_of(const logical_tensor &named) const {
    for (const OpNotes &op : ops)
        if (op.writes(named)) return op.kind == Kind::TypeCast ? producer_of(op.inputs[0]) : &op;
    return nullptr;
}

Use Subgraph::first_use_of(const logical_tensor &named) const {
    for (const OpNotes &op : ops) {
        if (!op.reads(named)) continue;
        if (op.kind == Kind::TypeCast) return first_use_of(op.outputs[0]);
        return {&op, place_of(named.get_id(), op.inputs)};
    }
    return {};
}

const OpNotes &Subgraph::base_of(const OpNotes &op) const {
    const bool is_link = op.is_binary() || as_eltwise(op) || is_quantization(op)
                         || op.is_any({Kind::BiasAdd, Kind::Select, Kind::TypeCast});
    if (!is_link) return op;
    for (const logical_tensor &input : op.inputs)
        if (const OpNotes *earlier = producer_of(input); earlier && !is_dequantization(*earlier))
            return base_of(*earlier);
    return op;
}

const logical_tensor &Subgraph::operand_of(const OpNotes &binary) const {
    const OpNotes *first = producer_of(binary.inputs[0]);
    return (*this)[binary.inputs[first && !is_dequantization(*first)]];
}

logical_tensor Subgraph::add_tensor(logical_tensor::data_type type, const Dims &dims) {
    const std::size_t id = unused_id([&](std::size_t each) { return tensors.count(each); });
    return tensors[id] = dense(id, type, dims);
}

OpNotes &Subgraph::add_op(const OpNotes &earlier, Kind kind, const LogicalTensors &inputs,
                          const LogicalTensors &outputs) {
    const std::size_t id = unused_id([&](std::size_t each) {
        return any_op(ops, [&](const OpNotes &op) { return op.id == each; });
    });
    const auto place = ops.begin() + (&own(earlier) - ops.data()) + 1;
    return *ops.insert(place, OpNotes{id, kind, "", inputs, outputs});
}

routes::Tensor Subgraph::argument(const logical_tensor &port) const {
    const logical_tensor &lt = (*this)[port];
    if (is_opaque_layout(lt)) throw routes::NoImplementation();
    return places.at(lt.get_id()).viewed(desc_of(lt));
}

bool is_opaque_layout(const logical_tensor &lt) {
    return lt.get_layout_type() == logical_tensor::layout_type::opaque;
}

bool is_row_major(const logical_tensor &lt) {
    return is_opaque_layout(lt) || same_layout(lt, row_major(lt, lt.get_property_type()));
}

memory::desc bytes_of(const logical_tensor &lt) {
    return {{Dim(reach_of(lt))}, memory::data_type::u8, memory::format_tag::a};
}

std::size_t axis_of(const Subgraph &graph, const OpNotes &op) {
    const bool is_logarithm = op.is_any({Kind::LogSoftmax, Kind::LogSoftmaxBackward});
    const Dim axis = op.get<Dim>(op::attr::axis, is_logarithm ? -1 : 1);
    return axis < 0 ? axis + graph.dims(op.inputs[0]).size() : axis;
}

}  // namespace dnnl::graph_routes
