// The shapes of ops whose further inputs and outputs run along some axes of the first input.
#include "../native/release.hpp"
#include "shapes.hpp"

namespace dnnl::graph_guards {
namespace {

#if ONEDNN_AT_LEAST(3, 7)
// The shape of the scales and zero points of qtype "per_group".
Dims group_counts(const Node &node) {
    const Dims groups = node.op.get<Dims>(op::attr::group_shape);
    Dims counts = node.expect_rank(0, 2, DNNL_MAX_NDIMS);
    expect_count("group_shape", groups.size(), counts.size(), "dimension");
    for (std::size_t dim = 0; dim < counts.size(); ++dim) {
        if (groups[dim] < 1 || counts[dim] % groups[dim] != 0)
            refuse("group_shape", text("sizes that divide ", node.in[0]), groups);
        counts[dim] /= groups[dim];
    }
    return counts;
}
#endif

// The dimensions before and from `begin_norm_axis`.
std::pair<Dims, Dims> split_at_norm_axis(const Node &node) {
    const Dims &src = node.in[0];
    const auto middle =
        src.begin() + node.axis("begin_norm_axis", node.op.get<Dim>(op::attr::begin_norm_axis, -1));
    return {{src.begin(), middle}, {middle, src.end()}};
}

void expect_affine_inputs(const Node &node, std::size_t first, Dim count) {
    for (std::size_t input = first; input < node.in.size(); ++input)
        node.expect_elements(input, count);
}

void expect_gamma_and_beta(const Node &node) {
    const bool is_affine = node.op.get<bool>(op::attr::use_affine, true);
    if (is_affine && node.in.size() != 3)
        refuse("inputs", "src, gamma and beta, as use_affine is true",
               text(node.in.size(), " inputs"));
}

}  // namespace

// The first `full_inputs` have the shape of the first output. All else is one value a channel.
Shapes per_channel(const Node &node, std::size_t full_inputs) {
    const Dims &src = node.expect_rank(0, 2, DNNL_MAX_NDIMS);
    const Dims channels{src[node.channel_axis(src)]};
    for (std::size_t input = 1; input < node.in.size(); ++input)
        expect_dims(node.input_name(input), node.in[input], input < full_inputs ? src : channels);
    return {src, channels, channels, channels, channels};
}

Shapes batch_norm_backward(const Node &node) {
    node.expect_rank(0, 4, 5);
    if (node.in.size() < 5 && node.declared.size() > 1)
        refuse("inputs", "gamma, as its gradient is an output", "none");
    return per_channel(node, 2);
}

Shapes layer_norm(const Node &node) {
    const auto [rows, normalized] = split_at_norm_axis(node);
    if (node.op.kind == op::kind::LayerNorm) expect_gamma_and_beta(node);
    expect_affine_inputs(node, 1, elements(normalized));
    return {node.in[0], node.output_with_elements(1, rows), node.output_with_elements(2, rows)};
}

Shapes layer_norm_backward(const Node &node) {
    const auto [rows, normalized] = split_at_norm_axis(node);
    if (!node.op.get<bool>(op::attr::use_affine, true) && node.declared.size() > 1)
        refuse("outputs", "only diff_src, as use_affine is false", node.declared.size());
    expect_dims("input 1", node.in[1], node.in[0]);
    for (const std::size_t input : {2, 3}) node.expect_elements(input, elements(rows));
    expect_affine_inputs(node, 4, elements(normalized));
    return {node.in[0], node.output_with_elements(1, normalized),
            node.output_with_elements(2, normalized)};
}

Shapes group_norm(const Node &node) {
    const Dims &src = node.expect_rank(0, 3, DNNL_MAX_NDIMS);
    const Dim channels = src[node.channel_axis(src)],
              groups = node.op.get<Dim>(op::attr::groups, 1);
    if (channels % groups != 0) refuse("groups", text("a divisor of ", channels), groups);
    expect_gamma_and_beta(node);
    expect_affine_inputs(node, 1, channels);
    return {src, {src[0], groups}, {src[0], groups}};
}

Shapes softmax(const Node &node) {
    const Dim usual =
        node.op.kind == op::kind::LogSoftmax || node.op.kind == op::kind::LogSoftmaxBackward ? -1
                                                                                             : 1;
    Dims statistics = node.in[0];
    statistics[node.axis("axis", node.op.get<Dim>(op::attr::axis, usual))] = 1;
    return {node.in[0], statistics};
}

Shapes quantization(const Node &node) {
    const auto type = node.op.get<std::string>(op::attr::qtype, "per_tensor");
    Dim count = 1;
    if (type == "per_channel") {
        count = node.in[0][node.axis("axis", node.op.get<Dim>(op::attr::axis, 1))];
        // Fused into a grouped ConvTranspose, the scales may be for the channels of its result.
        const Dim given = node.op.get<std::vector<float>>(op::attr::scales).size();
        if (given != count) count = shape_guards::times(count, node.consumer_groups);
#if ONEDNN_AT_LEAST(3, 7)
    } else if (type == "per_group" && node.in.size() > 1) {
        expect_dims("input 1", node.in[1], group_counts(node));
        count = elements(node.in[1]);
#endif
    } else if (type != "per_tensor") {
        refuse("qtype", "per_tensor, per_channel or, for a dynamic op, per_group", type);
    }
    expect_affine_inputs(node, 1, count);
    if (node.in.size() > 1) return {node.in[0]};

    const char *per = type == "per_channel" ? "channel" : "tensor";
    expect_count("scales", node.op.get<std::vector<float>>(op::attr::scales).size(), count, per);
    if (const Dims zps = node.op.get<Dims>(op::attr::zps); !zps.empty())
        expect_count("zps", zps.size(), count, per);
    return {node.in[0]};
}

}  // namespace dnnl::graph_guards
