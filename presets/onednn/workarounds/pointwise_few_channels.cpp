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

void reroute(Route &route, Operation op) {
    Tensor &image = op.tensors.at(image_key(op));
    Layout gathered = image.layout;
    Dims steps = gathered.strides;
    for (std::size_t dim = 0; dim < op.strides.size(); ++dim) {
        gathered.dims[dim + 2] = (op.kind == dnnl_convolution ? op.dst() : op.src()).dims[dim + 2];
        steps[dim + 2] *= std::exchange(op.strides[dim], 1);
        op.padding_r[dim] = 0;
    }
    const memory::desc md = op.uses("ncsp") ? row_major(gathered) : channels_last(gathered);
    image = converted(route, image.reshaped(gathered.dims, steps), md);
    route.add(op);
}

const Workaround entry("overruns its buffer", {{dnnl_convolution, dnnl_deconvolution}, "1x1"},
                       strikes, reroute);

}  // namespace dnnl::workarounds::pointwise_few_channels
