// The ops of a partition and their tensors, as data that a workaround can read and change.
#pragma once

#include "../../graph_guards/logical_tensor.hpp"
#include "../../graph_guards/shapes.hpp"
#include "../route.hpp"

namespace dnnl::graph_routes {

using namespace graph_guards;
using routes::Route;
using Kind = op::kind;

// One input of an op.
struct Use {
    const OpNotes *op = nullptr;
    std::size_t index = 0;
};

struct Subgraph {
    Ops ops;  // producers first
    MathMode math_mode;
    engine target;

    // By id, each with its dimensions. Those between the ops are row-major, and so are the outputs
    // whose layout the caller left open.
    std::map<std::size_t, logical_tensor> tensors;

    // Whether it is the caller's partition, which may work in place or leave layouts open.
    bool is_as_given = true;

    // Where a route has the bytes of each input and output.
    std::map<std::size_t, routes::Tensor> places;

    const logical_tensor &operator[](const logical_tensor &named) const {
        return tensors.at(named.get_id());
    }
    Dims dims(const logical_tensor &named) const { return dims_of((*this)[named]); }
    bool is_port(const logical_tensor &named) const { return places.count(named.get_id()); }
    LogicalTensors ports() const;

    // The op with the same id, which is how a copy of the subgraph finds its own.
    OpNotes &own(const OpNotes &op);

    std::size_t count(std::initializer_list<Kind> kinds) const;

    // Whether another of the ops makes one of its inputs.
    bool is_fed(const OpNotes &op) const;

    // These pass over any TypeCast, and give no op at an edge of the subgraph.
    const OpNotes *producer_of(const logical_tensor &named) const;
    Use first_use_of(const logical_tensor &named) const;

    // The op that a chain of elementwise ops starts from.
    const OpNotes &base_of(const OpNotes &op) const;

    // What a binary op reads beside the result of the op before it.
    const logical_tensor &operand_of(const OpNotes &binary) const;

    // Row-major, and without a place.
    logical_tensor add_tensor(logical_tensor::data_type type, const Dims &dims);

    // Adds an op just after `earlier`, and gives it.
    OpNotes &add_op(const OpNotes &earlier, Kind kind, const LogicalTensors &inputs,
                    const LogicalTensors &outputs);

    // A port, as the argument of a primitive. It must be strided.
    routes::Tensor argument(const logical_tensor &port) const;
};

bool is_opaque_layout(const logical_tensor &lt);

// An opaque layout counts as row-major, since oneDNN chose it and no workaround can copy it.
bool is_row_major(const logical_tensor &lt);

// A descriptor of the tensor's bytes.
memory::desc bytes_of(const logical_tensor &lt);

inline bool is_product(const OpNotes &op) {
    return op.is_any({Kind::MatMul, Kind::Convolution, Kind::ConvTranspose});
}

inline bool is_pooling(const OpNotes &op) { return op.is_any({Kind::AvgPool, Kind::MaxPool}); }

inline bool is_reduction(const OpNotes &op) {
    return op.is_any({Kind::ReduceL1, Kind::ReduceL2, Kind::ReduceMax, Kind::ReduceMean,
                      Kind::ReduceMin, Kind::ReduceProd, Kind::ReduceSum});
}

inline bool is_dequantization(const OpNotes &op) {
    return op.is_any({Kind::Dequantize, Kind::DynamicDequantize});
}

inline bool is_quantization(const OpNotes &op) {
    return op.is_any({Kind::Quantize, Kind::DynamicQuantize});
}

inline bool is_per_channel(const OpNotes &op) {
    return op.get<std::string>(op::attr::qtype) == "per_channel";
}

inline bool is_channels_last(const OpNotes &op) {
    return op.get<std::string>(op::attr::data_format, "NXC") == "NXC";
}

inline bool is_attention(const Subgraph &graph) {
    return graph.count({Kind::MatMul}) == 2 && graph.count({Kind::SoftMax}) == 1;
}

// The attribute `axis`, counted from the start of input 0.
std::size_t axis_of(const Subgraph &graph, const OpNotes &op);

}  // namespace dnnl::graph_routes
