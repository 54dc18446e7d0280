// An int8 RNN adds its two directions as bytes. That counts the shift twice in a u8 result, and
// cuts off an f32 one. The directions are concatenated, and then added.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::rnn_int8_sum {

std::pair<float, float> scale_and_shift(const Operation &op) {
    float scale = 1, shift = 0;
    dnnl_primitive_attr_get_rnn_data_qparams(op.attr.get(), &scale, &shift);
    return {scale, shift};
}

bool strikes(const Operation &op) {
    return op.direction == dnnl_bidirectional_sum && is_integer(op.src().type)
           && (op.dst().type == dnnl_f32 || scale_and_shift(op).second != 0);
}

void reroute(Route &route, Operation op) {
    const Tensor result = op.tensors.at(DNNL_ARG_DST_LAYER);
    const Dims &dims = result.layout.dims;
    const Tensor both = route.temporary(
        {{dims[0], dims[1], 2 * dims[2]}, memory::data_type(op.src().type), Dims()});
    op.direction = dnnl_bidirectional_concat;
    op.tensors.at(DNNL_ARG_DST_LAYER) = both;
    route.add(op);

    const auto [scale, shift] = scale_and_shift(op);
    const PostOp rescale = result.layout.type == dnnl_f32
                               ? PostOp::eltwise(dnnl_eltwise_linear, 1 / scale, -2 * shift / scale)
                               : PostOp::eltwise(dnnl_eltwise_linear, 1, -shift);
    const Tensor left = both.reshaped(dims, both.layout.strides);
    const Tensor right = left.viewed(left.md, dims[2]);
    apply_post_ops(route, left, {PostOp::binary(dnnl_binary_add, right), rescale}, result);
}

const Workaround entry("adds its directions as bytes", {{dnnl_rnn}}, strikes, reroute);

}  // namespace dnnl::workarounds::rnn_int8_sum
