// The shapes of ops over images: convolution, pooling and interpolation.
#include "shapes.hpp"

namespace dnnl::graph_guards {
namespace {

using shape_guards::plus;
using shape_guards::times;

// Data or weights, whatever their format. Weights have O as `outer` and I as `channels`.
struct Image {
    Dim outer, channels;
    Dims spatial;
};

Image read_data(const Node &node, const std::string &name, const Dims &dims) {
    // Every image of an op has the rank of its first input.
    const std::size_t rank = node.expect_rank(0, 3, 5).size();
    if (dims.size() != rank) refuse(name, text(rank, " dimensions"), dims);
    if (node.channels_last()) return {dims[0], dims.back(), {dims.begin() + 1, dims.end() - 1}};
    return {dims[0], dims[1], {dims.begin() + 2, dims.end()}};
}

Image read_input(const Node &node, std::size_t input) {
    return read_data(node, node.input_name(input), node.in[input]);
}

Dims write_data(const Node &node, const Image &image) {
    Dims dims = image.spatial;
    dims.insert(node.channels_last() ? dims.end() : dims.begin(), image.channels);
    dims.insert(dims.begin(), image.outer);
    return dims;
}

Image read_weights(const Node &node, const std::string &name, const Dims &dims, bool transposed) {
    const std::size_t rank = node.expect_rank(0, 3, 5).size();
    if (dims.size() != rank || elements(dims) == 0)
        refuse(name, text(rank, " dimensions, none of them 0"), dims);
    const auto format =
        node.op.get<std::string>(op::attr::weights_format, transposed ? "XOI" : "XIO");
    const bool spatial_first = format[0] == 'X';
    const auto pair = spatial_first ? dims.end() - 2 : dims.begin();
    const auto spatial = spatial_first ? dims.begin() : dims.begin() + 2;
    const bool outputs_first = format.find('O') < format.find('I');
    return {pair[!outputs_first], pair[outputs_first], {spatial, spatial + rank - 2}};
}

Dims per_axis(const Node &node, op::attr attribute, const char *name, std::size_t rank,
              Dim absent) {
    Dims values = node.op.get<Dims>(attribute, Dims(rank, absent));
    // oneDNN's own defaults, which its dumps of graphs show, have the greatest length.
    if (values == Dims(DNNL_MAX_NDIMS, absent)) values.resize(rank);
    expect_count(name, values.size(), rank, "spatial dimension");
    return values;
}

// The spatial size of the result of sliding `kernel` over `source`, or of the transposed op.
Dims slide(const Node &node, const Dims &source, const Dims &kernel, bool transposed) {
    const std::size_t rank = source.size();
    const Dims strides = per_axis(node, op::attr::strides, "strides", rank, 1);
    const Dims dilations = per_axis(node, op::attr::dilations, "dilations", rank, 1);
    const Dims before = per_axis(node, op::attr::pads_begin, "pads_begin", rank, 0);
    const Dims after = per_axis(node, op::attr::pads_end, "pads_end", rank, 0);
    const Dims extra = per_axis(node, op::attr::output_padding, "output_padding", rank, 0);
    const auto mode = node.op.get<std::string>(op::attr::auto_pad, "None");
    const bool rounds_up = node.op.get<std::string>(op::attr::rounding_type) == "ceil";

    Dims result;
    for (std::size_t dim = 0; dim < rank; ++dim) {
        const Dim size = source[dim], stride = strides[dim];
        const Dim window = plus(times(kernel[dim] - 1, dilations[dim]), 1);
        expect_within("the dilated kernel", window, 1, INT32_MAX / 4);
        Dim padding = mode == "VALID" ? 0 : before[dim] + after[dim];
        if (mode.rfind("SAME", 0) == 0) {
            const Dim last_step = transposed || size % stride == 0 ? stride : size % stride;
            padding = std::max<Dim>(window - last_step, 0);
        }
        if (transposed) {
            result.push_back(plus(times(size, stride), window + extra[dim]) - stride - padding);
        } else {
            const Dim room = size + padding - window + (rounds_up ? stride - 1 : 0);
            result.push_back(room < 0 ? 0 : room / stride + 1);
        }
        if (result.back() < (size ? 1 : 0))
            refuse("the kernel", text("one that fits ", source, " with its padding"), kernel);
    }
    return result;
}

Image convolve(const Node &node, const Image &src, const Image &weights, bool transposed) {
    const Dim groups = node.op.get<Dim>(op::attr::groups, 1);
    const Dim whole = transposed ? weights.channels : weights.outer;
    if (whole % groups != 0) refuse("groups", text("a divisor of ", whole, " channels"), groups);
    const Dim channels = transposed ? weights.channels : times(weights.channels, groups);
    if (src.channels != channels)
        refuse("the source", text(channels, " channels, to match the weights"), src.channels);
    return {src.outer, transposed ? times(weights.outer, groups) : weights.outer,
            slide(node, src.spatial, weights.spatial, transposed)};
}

Image pool(const Node &node, const Image &src) {
    const Dims kernel = per_axis(node, op::attr::kernel, "kernel", src.spatial.size(), 1);
    return {src.outer, src.channels, slide(node, src.spatial, kernel, false)};
}

// The primitive compares the spatial sizes, which output padding and rounding leave loose.
void expect_gradient(const Node &node, std::size_t input, Image forward) {
    forward.spatial = read_input(node, input).spatial;
    expect_dims(node.input_name(input), node.in[input], write_data(node, forward));
}

}  // namespace

Shapes convolution(const Node &node, bool transposed) {
    const Image weights = read_weights(node, "input 1", node.in[1], transposed);
    const Image dst = convolve(node, read_input(node, 0), weights, transposed);
    if (node.in.size() > 2) expect_dims("input 2", node.in[2], {dst.channels});
    return {write_data(node, dst)};
}

Shapes convolution_backward_data(const Node &node, bool transposed) {
    const Image weights = read_weights(node, "input 1", node.in[1], transposed);
    if (transposed)
        return {
            write_data(node, convolve(node, read_input(node, 0),
                                      {weights.channels, weights.outer, weights.spatial}, false))};
    const Dims src = node.stated_output(op::attr::dst_shape, "dst_shape");
    expect_gradient(node, 0, convolve(node, read_data(node, "output 0", src), weights, false));
    return {src};
}

Shapes convolution_backward_weights(const Node &node, bool transposed) {
    const Dims dims = node.stated_output(op::attr::weights_shape, "weights_shape");
    const Image weights = read_weights(node, "output 0", dims, transposed);
    expect_gradient(node, 1, convolve(node, read_input(node, 0), weights, transposed));
    return {dims};
}

Shapes pooling(const Node &node) { return {write_data(node, pool(node, read_input(node, 0)))}; }

Shapes pooling_backward(const Node &node) {
    const bool has_source = node.op.kind == op::kind::MaxPoolBackward;
    const Dims src = has_source ? node.in[0] : node.stated_output(op::attr::src_shape, "src_shape");
    if (!has_source) expect_dims("src_shape", node.op.get<Dims>(op::attr::src_shape, src), src);
    expect_gradient(node, has_source ? 1 : 0, pool(node, read_data(node, "the source", src)));
    return {src};
}

Shapes interpolation(const Node &node) {
    Image image = read_input(node, 0);
    const std::size_t rank = image.spatial.size();
    if (node.op.kind == op::kind::InterpolateBackward) {
        expect_gradient(node, 1, image);
        return {node.in[0]};
    }
    const auto scales = node.op.get<std::vector<float>>(op::attr::scales);
    if (scales.empty() || !node.op.get<Dims>(op::attr::sizes).empty()) {
        image.spatial = node.op.get<Dims>(op::attr::sizes);
        expect_count("sizes", image.spatial.size(), rank, "spatial dimension");
        return {write_data(node, image)};
    }
    expect_count("scales", scales.size(), rank, "spatial dimension");
    for (std::size_t dim = 0; dim < rank; ++dim) {
        const float size = image.spatial[dim] * scales[dim];
        if (!(scales[dim] > 0 && size < INT32_MAX))
            refuse("scales", "positive values that give sizes below 2^31", scales[dim]);
        image.spatial[dim] = Dim(size);
    }
    return {write_data(node, image)};
}

}  // namespace dnnl::graph_guards
