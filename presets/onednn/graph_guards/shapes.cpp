#include "shapes.hpp"

#include "logical_tensor.hpp"

namespace dnnl::graph_guards {
namespace {

using Kind = op::kind;

// By NumPy's rule.
std::optional<Dims> broadcast(Dims longer, Dims shorter) {
    if (longer.size() < shorter.size()) std::swap(longer, shorter);
    auto size = longer.end() - shorter.size();
    for (const Dim other : shorter) {
        if (*size != 1 && other != 1 && *size != other) return {};
        if (*size == 1) *size = other;
        ++size;
    }
    return longer;
}

void expect_stretches(const Node &node, std::size_t input, const Dims &target) {
    if (broadcast(node.in[input], target) != target)
        refuse(node.input_name(input), text("a shape that broadcasts to ", target), node.in[input]);
}

Shapes elementwise(const Node &node) {
    for (std::size_t input = 1; input < node.in.size(); ++input)
        expect_dims(node.input_name(input), node.in[input], node.in[0]);
    return {node.in[0]};
}

// The last two inputs make the result. Select has its condition before them.
Shapes binary(const Node &node) {
    if (node.op.get<std::string>(op::attr::auto_broadcast) == "none") return elementwise(node);
    const std::size_t last = node.in.size() - 1;
    const auto result = broadcast(node.in[last - 1], node.in[last]);
    if (!result)
        refuse(node.input_name(last), text("a shape that broadcasts with ", node.in[last - 1]),
               node.in[last]);
    expect_stretches(node, 0, *result);
    return {*result};
}

Shapes matmul(const Node &node) {
    Dims left = node.expect_rank(0, 1, DNNL_MAX_NDIMS);
    Dims right = node.expect_rank(1, 1, DNNL_MAX_NDIMS);
    const bool has_rows = left.size() > 1, has_columns = right.size() > 1;
    if (!has_rows) left.insert(left.begin(), 1);
    if (!has_columns) right.push_back(1);
    if (has_rows && node.op.get<bool>(op::attr::transpose_a))
        std::swap(left.end()[-2], left.back());
    if (has_columns && node.op.get<bool>(op::attr::transpose_b))
        std::swap(right.end()[-2], right.back());

    auto result = broadcast({left.begin(), left.end() - 2}, {right.begin(), right.end() - 2});
    if (!result || left.back() != right.end()[-2])
        refuse("input 1", text("a matrix that ", node.in[0], " can be multiplied by"), node.in[1]);
    if (has_rows) result->push_back(left.end()[-2]);
    if (has_columns) result->push_back(right.back());
    if (node.in.size() > 2) expect_stretches(node, 2, result->empty() ? Dims{1} : *result);
    return {*result};
}

Shapes concat(const Node &node) {
    const std::size_t axis = node.axis("axis", node.op.get<Dim>(op::attr::axis));
    Dims result = node.in[0];
    for (std::size_t input = 1; input < node.in.size(); ++input) {
        Dims wanted = node.in[0];
        wanted[axis] = node.expect_rank(input, wanted.size(), wanted.size())[axis];
        expect_dims(node.input_name(input), node.in[input], wanted);
        result[axis] = shape_guards::plus(result[axis], wanted[axis]);
    }
    return {result};
}

std::vector<std::size_t> distinct_axes(const Node &node, op::attr attribute, const char *name) {
    const Dims given = node.op.get<Dims>(attribute);
    std::vector<std::size_t> axes;
    for (const Dim value : given) {
        const std::size_t axis = node.axis(name, value);
        if (std::count(axes.begin(), axes.end(), axis)) refuse(name, "each axis once", given);
        axes.push_back(axis);
    }
    return axes;
}

Shapes reduction(const Node &node) {
    const auto axes = distinct_axes(node, op::attr::axes, "axes");
    if (axes.empty()) refuse("axes", "an attribute with the axes to reduce", "none");
    Dims result;
    for (std::size_t dim = 0; dim < node.in[0].size(); ++dim) {
        if (!std::count(axes.begin(), axes.end(), dim)) result.push_back(node.in[0][dim]);
        else if (node.op.get<bool>(op::attr::keep_dims)) result.push_back(1);
    }
    return {result};
}

Shapes transpose(const Node &node) {
    const auto order = distinct_axes(node, op::attr::order, "order");
    expect_count("order", order.size(), node.in[0].size(), "dimension");
    Dims result;
    for (const std::size_t axis : order) result.push_back(node.in[0][axis]);
    return {result};
}

Shapes reshape(const Node &node) {
    const Dims shape = node.op.get<Dims>(op::attr::shape);
    expect_within("shape", shape, -1, INT64_MAX);
    Dims result = shape;
    if (node.op.get<bool>(op::attr::special_zero))
        for (std::size_t dim = 0; dim < result.size(); ++dim)
            if (result[dim] == 0) result[dim] = node.in[0][node.axis("a 0 in shape", dim)];
    const Dim count = elements(node.in[0]);
    const bool has_one_open = std::count(result.begin(), result.end(), -1) <= 1;
    if (const auto open = std::find(result.begin(), result.end(), -1);
        has_one_open && open != result.end()) {
        *open = 1;
        if (const Dim rest = elements(result)) *open = count / rest;
    }
    if (!has_one_open || elements(result) != count)
        refuse("shape", text("as many elements as ", node.in[0]), shape);
    return {result};
}

Shapes prelu(const Node &node) {
    const Dims &src = node.expect_rank(0, 1, DNNL_MAX_NDIMS), &slope = node.in[1];
    const bool by_channel = slope.size() == 1 && src.size() > 1 &&
                            node.op.get<bool>(op::attr::per_channel_broadcast, true);
    if (!by_channel) expect_stretches(node, 1, src);
    else if (slope[0] != 1) node.expect_elements(1, src[node.channel_axis(src)]);
    if (node.op.kind == Kind::PReLU) return {src};
    expect_dims("input 2", node.in[2], src);
    return {src, slope};
}

Shapes dropout(const Node &node) {
    for (std::size_t input = 1; input < node.in.size(); ++input) node.expect_elements(input, 1);
    return {node.in[0], node.in[0]};
}

// Empty if the op is too new to be known here.
Shapes infer(const Node &node) {
    const Kind kind = node.op.kind;
    if (kind == GroupNorm) return group_norm(node);
    if (kind == GenIndex) return softmax(node);
    if (kind == GreaterEqual) return binary(node);
    if (kind == RMSNorm) return layer_norm(node);
    if (kind == Dropout) return dropout(node);
    if (kind > Dropout) return {};

    switch (kind) {
    case Kind::Add:
    case Kind::Subtract:
    case Kind::Multiply:
    case Kind::Divide:
    case Kind::Maximum:
    case Kind::Minimum:
    case Kind::SquaredDifference:
    case Kind::Select: return binary(node);
    case Kind::ReduceL1:
    case Kind::ReduceL2:
    case Kind::ReduceMax:
    case Kind::ReduceMean:
    case Kind::ReduceMin:
    case Kind::ReduceProd:
    case Kind::ReduceSum: return reduction(node);
    case Kind::SoftMaxBackward:
    case Kind::LogSoftmaxBackward: elementwise(node); [[fallthrough]];
    case Kind::SoftMax:
    case Kind::LogSoftmax: return softmax(node);
    case Kind::Quantize:
    case Kind::Dequantize:
    case Kind::DynamicQuantize:
    case Kind::DynamicDequantize: return quantization(node);
    case Kind::BiasAdd:
    case Kind::BatchNormInference:
    case Kind::BatchNormForwardTraining: return per_channel(node, 1);
    case Kind::BatchNormTrainingBackward: return batch_norm_backward(node);
    case Kind::BiasAddBackward: return {per_channel(node, 1).back()};
    case Kind::LayerNorm: return layer_norm(node);
    case Kind::LayerNormBackward: return layer_norm_backward(node);
    case Kind::Convolution: return convolution(node, false);
    case Kind::ConvTranspose: return convolution(node, true);
    case Kind::ConvolutionBackwardData: return convolution_backward_data(node, false);
    case Kind::ConvTransposeBackwardData: return convolution_backward_data(node, true);
    case Kind::ConvolutionBackwardWeights: return convolution_backward_weights(node, false);
    case Kind::ConvTransposeBackwardWeights: return convolution_backward_weights(node, true);
    case Kind::AvgPool:
    case Kind::MaxPool: return pooling(node);
    case Kind::AvgPoolBackward:
    case Kind::MaxPoolBackward: return pooling_backward(node);
    case Kind::Interpolate:
    case Kind::InterpolateBackward: return interpolation(node);
    case Kind::PReLU:
    case Kind::PReLUBackward: return prelu(node);
    case Kind::MatMul: return matmul(node);
    case Kind::Concat: return concat(node);
    case Kind::StaticTranspose: return transpose(node);
    case Kind::StaticReshape: return reshape(node);
    case Kind::Wildcard: return {};
    default: return elementwise(node);
    }
}

void check_output(const Node &node, std::size_t output, const Dims &dims,
                  const logical_tensor &declared) {
    const std::string name = text("output ", output);
    shape_guards::expect_addressable(name, dims, shape_guards::span_of(dims), dnnl_f32);
    const auto agree = [](Dim stated, Dim size) { return stated < 0 || stated == size; };
    const Dims stated = dims_of(declared);
    if (declared.data.ndims >= 0 &&
        !std::equal(stated.begin(), stated.end(), dims.begin(), dims.end(), agree))
        refuse(name, text("dimensions ", dims), describe(declared));

    // oneDNN skips an op with an empty input, and leaves its output as it was.
    if (node.op.kind == Kind::Concat || elements(dims) == 0) return;
    if (sums_empty_batch(node.op, node.in[0])) return;
    for (std::size_t input = 0; input < node.in.size(); ++input)
        if (elements(node.in[input]) == 0)
            refuse(node.input_name(input), text("elements to make ", dims, " from"),
                   node.in[input]);
}

Dim consumer_groups(const OpNotes &producer, const Ops &ops) {
    for (const OpNotes &each : ops)
        if (each.kind == Kind::ConvTranspose && !producer.outputs.empty() &&
            each.inputs[1].get_id() == producer.outputs[0].get_id())
            return each.get<Dim>(op::attr::groups, 1);
    return 1;
}

void check_op(Node node, const LogicalTensors &given_outputs, KnownShapes &known) {
    const OpNotes &op = node.op;
    for (const logical_tensor &input : op.inputs) {
        if (!known.count(input.get_id())) return;
        node.in.push_back(known[input.get_id()]);
    }
    LogicalTensors outputs = op.outputs;
    for (logical_tensor &output : outputs) {
        for (const logical_tensor &given : given_outputs)
            if (given.get_id() == output.get_id()) output = given;
        node.declared.push_back(has_known_dims(output) ? std::optional(dims_of(output))
                                                       : std::nullopt);
    }
    const Shapes shapes = infer(node);
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const auto dims = index < shapes.size() ? shapes[index] : node.declared[index];
        if (!dims) continue;
        check_output(node, index, *dims, outputs[index]);
        known[outputs[index].get_id()] = *dims;
    }
}

}  // namespace

KnownShapes check_shapes(const Ops &ops, const LogicalTensors &inputs,
                         const LogicalTensors &outputs) {
    KnownShapes known;
    for (const logical_tensor &input : inputs) known[input.get_id()] = dims_of(input);
    for (const OpNotes &op : ops) {
        try {
            check_op({op, {}, {}, consumer_groups(op, ops)}, outputs, known);
        } catch (const bindweed::refusal &refused) {
            throw bindweed::refusal(op.label() + ": " + refused.what());
        }
    }
    return known;
}

}  // namespace dnnl::graph_guards
