// A matmul with run-time strides chose its kernel without seeing them, and the kernel takes them to
// be those of a BLAS call: evenly spaced matrices with a leading dimension. For any others the
// matmul is described anew.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::matmul_late_strides {

bool is_evenly_spaced(const Layout &described, const Layout &given) {
    const Dims &dims = given.dims, &strides = given.strides;
    const std::size_t column = dims.size() - 1, row = column - 1;
    const bool is_open = described.strides[row] == DNNL_RUNTIME_DIM_VAL
                         && described.strides[column] == DNNL_RUNTIME_DIM_VAL;
    const Dims &order = is_open ? strides : described.strides;
    const std::size_t inner = order[row] == 1 && order[column] != 1 ? row : column;
    const std::size_t outer = row + column - inner;
    const bool is_vector = dims[inner] == 1 || dims[outer] == 1;
    if (strides[inner] != 1 || (is_vector && strides[outer] != dims[inner])) return false;
    if (row > 0 && strides[row - 1] < strides[outer] * dims[outer]) return false;
    for (std::size_t dim = 1; dim < row; ++dim)
        if (strides[dim - 1] != strides[dim] * dims[dim]) return false;
    return true;
}

bool strikes(const Operation &op) { return op.is_runtime() && !op.is_reference(); }

void reroute(Route &route, Operation op) {
    const auto suits_kernel = [op](const Frame &frame) {
        for (const int key : {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST}) {
            const Tensor &tensor = op.tensors.at(key);
            if (!tensor.layout.is_runtime || !tensor.layout.is_plain()) continue;
            if (!is_evenly_spaced(tensor.layout, Layout(frame.open(tensor).get_desc().get())))
                return false;
        }
        return true;
    };
    route.add_choice(suits_kernel, [&] { route.pass_on(op); }, [&] { route.add_at_each_run(op); });
}

const Workaround entry("misreads these run-time strides", {{dnnl_matmul}}, strikes, reroute);

}  // namespace dnnl::workarounds::matmul_late_strides
