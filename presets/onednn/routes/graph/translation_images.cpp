#include "translation.hpp"
#include "windows.hpp"

namespace dnnl::graph_routes {
namespace {

bool is_convolution(const OpNotes &op) {
    return op.is_any(
        {Kind::Convolution, Kind::ConvolutionBackwardData, Kind::ConvolutionBackwardWeights});
}

bool is_conv_transpose(const OpNotes &op) {
    return op.is_any(
        {Kind::ConvTranspose, Kind::ConvTransposeBackwardData, Kind::ConvTransposeBackwardWeights});
}

Dims spatial_dims_of(const routes::Layout &layout, std::size_t count) {
    return {layout.dims.end() - count, layout.dims.end()};
}

}  // namespace

bool Translation::is_on_images() const {
    return is_convolution(op_) || is_conv_transpose(op_) || is_pooling(op_)
           || op_.is_any({Kind::Interpolate, Kind::InterpolateBackward});
}

std::optional<routes::Operation> Translation::image_operation() {
    if (is_convolution(op_) || is_conv_transpose(op_)) return convolution();
    return is_pooling(op_) ? pooling() : resampling();
}

// As groups of output channels by input channels by the window.
routes::Tensor Translation::filters(const logical_tensor &named, bool is_transposed) {
    const routes::Tensor given = as_given(named, rank_);
    Dims dims = given.layout.dims, strides = given.layout.strides;
    if (op_.get<std::string>(op::attr::weights_format, "X")[0] == 'X')
        for (Dims *each : {&dims, &strides}) {
            std::rotate(each->begin(), each->end() - 2, each->end());
            std::swap((*each)[0], (*each)[1]);
        }
    const Dim groups = op_.get<Dim>(op::attr::groups, 1);
    dims[0] /= groups;
    const Dim group_stride = dims[0] * strides[0];
    if (is_transposed)
        for (Dims *each : {&dims, &strides}) std::swap((*each)[0], (*each)[1]);
    if (groups > 1) {
        dims.insert(dims.begin(), groups);
        strides.insert(strides.begin(), group_stride);
    }
    return given.reshaped(dims, strides);
}

void Translation::set_window(Operation &made, const Dims &source, const Dims &kernel,
                             bool is_transposed) {
    made.strides = op_.get<Dims>(op::attr::strides);
    made.dilations = op_.get<Dims>(op::attr::dilations, Dims(kernel.size(), 1));
    for (Dims *each : {&made.strides, &made.dilations}) each->resize(kernel.size());
    for (Dim &dilation : made.dilations) --dilation;
    const Padding padding = padding_of(op_, source, kernel, is_transposed);
    made.padding_l = padding.before;
    made.padding_r = padding.after;
}

routes::Operation Translation::convolution() {
    const bool is_transposed = is_conv_transpose(op_);
    Operation made(is_transposed ? dnnl_deconvolution : dnnl_convolution, route_.engine, {});
    made.algorithm = is_transposed ? dnnl_deconvolution_direct : dnnl_convolution_direct;
    int weights_key = DNNL_ARG_WEIGHTS;
    if (op_.is_any({Kind::ConvolutionBackwardWeights, Kind::ConvTransposeBackwardWeights})) {
        made.prop_kind = dnnl_backward_weights;
        weights_key = DNNL_ARG_DIFF_WEIGHTS;
        made.tensors = {{DNNL_ARG_SRC, data(op_.inputs[0])},
                        {DNNL_ARG_DIFF_DST, data(op_.inputs[1])},
                        {weights_key, filters(result_, is_transposed)}};
    } else {
        const bool is_forward = is_product(op_);
        if (!is_forward) made.prop_kind = dnnl_backward_data;
        made.tensors = {{is_forward ? DNNL_ARG_SRC : DNNL_ARG_DIFF_DST, data(op_.inputs[0])},
                        {weights_key, filters(op_.inputs[1], is_transposed)},
                        {is_forward ? DNNL_ARG_DST : DNNL_ARG_DIFF_SRC, data(result_)}};
        if (is_forward && op_.inputs.size() > 2)
            made.tensors.emplace(DNNL_ARG_BIAS, as_given(op_.inputs[2], 1));
    }
    const std::size_t count = rank_ - 2;
    set_window(made, spatial_dims_of(made.src(), count), spatial_dims_of(made[weights_key], count),
               is_transposed);
    const Dims extra = op_.get<Dims>(op::attr::output_padding, Dims(count));
    for (std::size_t dim = 0; is_transposed && dim < count; ++dim)
        made.padding_r[dim] -= extra[dim];
    return made;
}

routes::Operation Translation::pooling() {
    const dnnl_alg_kind_t average = op_.get<bool>(op::attr::exclude_pad)
                                        ? dnnl_pooling_avg_exclude_padding
                                        : dnnl_pooling_avg_include_padding;
    Operation made =
        from_source(dnnl_pooling, op_.kind == Kind::MaxPool ? dnnl_pooling_max : average);
    const Dims source = spatial_dims_of(made.src(), rank_ - 2);
    const Dims result = spatial_dims_of(made.dst(), rank_ - 2);
    made.window = op_.get<Dims>(op::attr::kernel);
    made.window.resize(source.size());
    set_window(made, source, made.window, false);
    for (std::size_t dim = 0; dim < source.size(); ++dim) {
        // A last window that was rounded up reaches further.
        const Dim end = (result[dim] - 1) * made.strides[dim] - made.padding_l[dim]
                        + (made.window[dim] - 1) * (made.dilations[dim] + 1) + 1;
        made.padding_r[dim] = std::max(made.padding_r[dim], end - source[dim]);
    }
    return made;
}

std::optional<routes::Operation> Translation::resampling() {
    const auto key = op::attr::coordinate_transformation_mode;
    if (op_.get<std::string>(key, "half_pixel") != "half_pixel") return {};
    const bool is_nearest = op_.get<std::string>(op::attr::mode) == "nearest";
    const auto algorithm = is_nearest ? dnnl_resampling_nearest : dnnl_resampling_linear;
    if (op_.kind == Kind::Interpolate) return from_source(dnnl_resampling, algorithm);
    Operation made(dnnl_resampling, route_.engine,
                   {{DNNL_ARG_DIFF_DST, data(op_.inputs[1])}, {DNNL_ARG_DIFF_SRC, data(result_)}});
    made.algorithm = algorithm;
    made.prop_kind = dnnl_backward_data;
    return made;
}

}  // namespace dnnl::graph_routes
