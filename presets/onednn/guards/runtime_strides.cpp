// A matmul with run-time strides chose its kernel without seeing them, and the kernel takes them to
// be those of a BLAS call: evenly spaced matrices with a leading dimension. Others are copied.
#include "call.hpp"

namespace dnnl::guards {
namespace {

// The two dimensions of a matrix: the one that is contiguous, and the other.
struct Order {
    std::size_t inner, outer;
};

// As the descriptor fixed it, or else as it came.
Order order_of(const Layout &expected, const Layout &given) {
    const std::size_t column = given.dims.size() - 1, row = column - 1;
    const bool is_open = expected.strides[row] == DNNL_RUNTIME_DIM_VAL
                         && expected.strides[column] == DNNL_RUNTIME_DIM_VAL;
    const Dims &strides = is_open ? given.strides : expected.strides;
    return strides[row] == 1 && strides[column] != 1 ? Order{row, column} : Order{column, row};
}

bool is_evenly_spaced(const Layout &layout, Order order) {
    const Dims &dims = layout.dims, &strides = layout.strides;
    const bool is_vector = dims[order.inner] == 1 || dims[order.outer] == 1;
    if (strides[order.inner] != 1 || (is_vector && strides[order.outer] != dims[order.inner]))
        return false;
    const std::size_t batch_rank = dims.size() - 2;
    if (batch_rank > 0 && strides[batch_rank - 1] < strides[order.outer] * dims[order.outer])
        return false;
    for (std::size_t dim = 1; dim < batch_rank; ++dim)
        if (strides[dim - 1] != strides[dim] * dims[dim]) return false;
    return true;
}

Dims dense_strides(const Dims &dims, Order order) {
    Dims strides(dims.size(), 1);
    strides[order.outer] = dims[order.inner];
    dnnl_dim_t stride = dims[order.inner] * dims[order.outer];
    for (std::size_t dim = dims.size() - 2; dim-- > 0; stride *= dims[dim]) strides[dim] = stride;
    return strides;
}

}  // namespace

void copy_if_scattered(Call &call, const Argument &matrices) {
    const Layout &expected = matrices.slot->expected, &given = matrices.layout();
    if (!expected.is_runtime || !given.is_plain() || given.is_empty()
        || !matrices.memory->is_on_cpu)
        return;
    const Order order = order_of(expected, given);
    if (is_evenly_spaced(given, order)) return;
    const Dims strides = dense_strides(given.dims, order);
    for (std::size_t dim = 0; dim < strides.size(); ++dim)
        if (expected.strides[dim] != DNNL_RUNTIME_DIM_VAL && expected.strides[dim] != strides[dim])
            return;  // the kernel was chosen for this one
    call.pass_copy(matrices, memory::desc(given.dims, memory::data_type(given.type), strides));
}

}  // namespace dnnl::guards
