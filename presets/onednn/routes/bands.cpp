#include "bands.hpp"

namespace dnnl::routes {
namespace {

int key_of_result(const Operation &op) {
    return op.has(DNNL_ARG_DST) ? DNNL_ARG_DST : DNNL_ARG_DIFF_DST;
}

void narrow_to_band(Tensor &tensor, std::size_t dim, dnnl_dim_t start, dnnl_dim_t end) {
    Dims dims = tensor.layout.dims, offsets(dims.size());
    dims[dim] = end - start;
    offsets[dim] = start;
    tensor = tensor.viewed(tensor.md.submemory_desc(dims, offsets));
}

// With its dilation.
dnnl_dim_t extent_of_window(const Operation &op, std::size_t side) {
    const Dims &dims = op.kind == dnnl_pooling ? op.window : op[DNNL_ARG_DIFF_WEIGHTS].dims;
    return (dims[dims.size() - op.strides.size() + side] - 1) * (op.dilations[side] + 1) + 1;
}

}  // namespace

int key_of_places(const Operation &op) {
    return op.kind == dnnl_deconvolution ? DNNL_ARG_SRC : key_of_result(op);
}

std::optional<Operation> band_of(Operation op, std::size_t dim, dnnl_dim_t index,
                                 dnnl_dim_t count) {
    const int places = key_of_places(op);
    const int image = places == DNNL_ARG_SRC ? key_of_result(op) : DNNL_ARG_SRC;
    dnnl_dim_t start = op[places].dims[dim] * index / count;
    dnnl_dim_t end = op[places].dims[dim] * (index + 1) / count;
    narrow_to_band(op.tensors.at(places), dim, start, end);
    if (dim > 0) {
        const std::size_t side = dim - 2;
        const dnnl_dim_t first = start * op.strides[side] - op.padding_l[side];
        const dnnl_dim_t beyond =
            first + (end - start - 1) * op.strides[side] + extent_of_window(op, side);
        start = std::max<dnnl_dim_t>(first, 0);
        end = std::min(beyond, op[image].dims[dim]);
        if (start >= end) return {};
        op.padding_l[side] = start - first;
        op.padding_r[side] = beyond - end;
    }
    narrow_to_band(op.tensors.at(image), dim, start, end);
    return op;
}

}  // namespace dnnl::routes
