// The padding of a blocked result must be zero, since other kernels compute with it. The int8
// eltwise and some convolutions with a binary post-op write other values there, so it is cleared
// after them.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::dirty_padding {

bool strikes(const Operation &op) {
    if (op.is_backward() || !op.dst().is_padded() || op.dst().block_sizes.size() != 1) return false;
    if (op.kind == dnnl_eltwise) return op.uses("jit_int8") && op.algorithm != dnnl_eltwise_relu;
    return (op.uses("jit_bf16") || op.uses("jit_dw")) && op.has_post_op(dnnl_binary);
}

void reroute(Route &route, Operation op) {
    route.pass_on(op);
    const Layout &dst = op.dst();
    const dnnl_dim_t dim = dst.block_dims[0], block = dst.block, used = dst.dims[dim] % block;
    Dims dims = dst.dims, strides = dst.strides;
    const dnnl_dim_t first = dims[dim] / block * strides[dim] + used;
    dims[dim] = block - used;
    strides[dim] = 1;
    const memory::desc padding(dims, memory::data_type(dst.type), strides);
    fill_with_zeros(route,
                    op.tensors.at(DNNL_ARG_DST).viewed(padding, first * bits_of(dst.type) / 8));
}

const Workaround entry("leaves values in the padding", {{dnnl_convolution, dnnl_eltwise}}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::dirty_padding
