// Follows shapes through a partition before oneDNN does. Its own inference indexes by ranks and
// axes that it has not tested, and leaves the sizes of an op's other inputs to the caller.
#pragma once

#include <optional>

#include "notes.hpp"

namespace dnnl::graph_guards {

using KnownShapes = std::map<std::size_t, Dims>;  // by id

// `ops` come producers first, and every one of `inputs` has known dimensions.
KnownShapes check_shapes(const Ops &ops, const LogicalTensors &inputs,
                         const LogicalTensors &outputs);

inline bool sums_empty_batch(const OpNotes &op, const Dims &first_input) {
    return op.sums_over_batch() && !first_input.empty() && first_input[0] == 0;
}

// Kinds that came after 3.2, by their number in the C API, which only ever appends.
constexpr op::kind after_pow(int steps) { return op::kind(int(op::kind::Pow) + steps); }
constexpr op::kind GroupNorm = after_pow(1), GenIndex = after_pow(2), GreaterEqual = after_pow(3),
                   RMSNorm = after_pow(4), Dropout = after_pow(5);

using Shapes = std::vector<Dims>;

// One op, with what is known of its tensors.
struct Node {
    const OpNotes &op;
    Shapes in;
    std::vector<std::optional<Dims>> declared;  // of each output, if complete
    Dim consumer_groups = 1;                    // of the ConvTranspose whose weights this op makes

    bool channels_last() const {
        return op.get<std::string>(op::attr::data_format, "NXC") == "NXC";
    }
    std::size_t channel_axis(const Dims &dims) const {
        return channels_last() ? dims.size() - 1 : 1;
    }

    const Dims &expect_rank(std::size_t input, std::size_t low, std::size_t high) const;

    // An attribute that names an axis of input 0, counted from the start.
    std::size_t axis(const char *name, Dim value) const;

    // Where only the count matters, as for a bias.
    void expect_elements(std::size_t input, Dim count) const;
    Dims output_with_elements(std::size_t output, const Dims &usual) const;

    // For a backward op, which is told its result's shape by the output or by an attribute.
    Dims stated_output(op::attr attribute, const char *name) const;

    static std::string input_name(std::size_t input) { return text("input ", input); }
};

// Each gives the outputs' shapes, or refuses.

// shapes_window.cpp
Shapes convolution(const Node &node, bool transposed);
Shapes convolution_backward_data(const Node &node, bool transposed);
Shapes convolution_backward_weights(const Node &node, bool transposed);
Shapes pooling(const Node &node);
Shapes pooling_backward(const Node &node);
Shapes interpolation(const Node &node);

// shapes_normalization.cpp
Shapes per_channel(const Node &node, std::size_t full_inputs);
Shapes batch_norm_backward(const Node &node);
Shapes layer_norm(const Node &node);
Shapes layer_norm_backward(const Node &node);
Shapes group_norm(const Node &node);
Shapes softmax(const Node &node);
Shapes quantization(const Node &node);

}  // namespace dnnl::graph_guards
