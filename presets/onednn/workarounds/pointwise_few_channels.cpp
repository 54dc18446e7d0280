// For the gradient of its weights, a strided 1x1 convolution gathers its source in a buffer. With
// the channels last, it steps through that as if they filled a vector, and overruns it if they do
// not. It gets the pixels gathered, and no strides.
// Releases: >=3.11
#include <utility>

#include "common.hpp"

namespace dnnl::workarounds::pointwise_few_channels {

int image_key(const Operation &op) {
    return op.kind == dnnl_convolution ? DNNL_ARG_SRC : DNNL_ARG_DIFF_DST;
}

bool strikes(const Operation &op) {
    if (!op.has(DNNL_ARG_DIFF_WEIGHTS) || op.strides == Dims(op.strides.size(), 1)) return false;
    const Layout &image = op[image_key(op)];
    const Dims &weights = op[DNNL_ARG_DIFF_WEIGHTS].dims;
    const dnnl_dim_t groups = weights.size() > image.dims.size() ? weights[0] : 1;
    return image.is_plain() && image.dims[1] / groups < (op.uses("avx512") ? 16 : 8);
}

// A deconvolution's bias is added to the pixels that the strides skip, too.
void take_bias_gradient(Route &route, Operation &op) {
    const Tensor &image = op.tensors.at(DNNL_ARG_DIFF_DST);
    const Tensor bias = op.tensors.extract(DNNL_ARG_DIFF_BIAS).mapped();
    Dims dims(image.layout.dims.size(), 1);
    dims[1] = image.layout.dims[1];
    const Tensor sums = route.temporary({dims, memory::data_type::f32, Dims()});
    Operation sum(dnnl_reduction, route.engine, {{DNNL_ARG_SRC, image}, {DNNL_ARG_DST, sums}});
    sum.algorithm = dnnl_reduction_sum;
    route.add(sum);
    copy(route, sums.reshaped(bias.layout.dims, {}), bias);
}

void reroute(Route &route, Operation op) {
    Tensor &image = op.tensors.at(image_key(op));
    Layout gathered = image.layout;
    Dims steps = gathered.strides;
    for (std::size_t dim = 0; dim < op.strides.size(); ++dim) {
        gathered.dims[dim + 2] = (op.kind == dnnl_convolution ? op.dst() : op.src()).dims[dim + 2];
        steps[dim + 2] *= std::exchange(op.strides[dim], 1);
        op.padding_r[dim] = 0;
    }
    const bool skips_pixels = gathered.dims != image.layout.dims;
    if (skips_pixels && op.kind == dnnl_deconvolution && op.has(DNNL_ARG_DIFF_BIAS))
        take_bias_gradient(route, op);
    const memory::desc md = op.uses("ncsp") ? row_major(gathered) : channels_last(gathered);
    image = converted(route, image.reshaped(gathered.dims, steps), md);
    route.add(op);
}

const Workaround entry("overruns its buffer", {{dnnl_convolution, dnnl_deconvolution}, "1x1"},
                       strikes, reroute);

}  // namespace dnnl::workarounds::pointwise_few_channels
