// Whether the shapes that arrive with the arguments agree with each other.
#include "call.hpp"

namespace dnnl::guards {
namespace {

void require_equal(const Call &call, const Argument &one, std::size_t dim, const Argument &other,
                   std::size_t other_dim, bool may_broadcast = false) {
    const dnnl_dim_t size = one.layout().dims.at(dim), wanted = other.layout().dims.at(other_dim);
    if (size == wanted || (may_broadcast && size == 1)) return;
    call.refuse(one.slot->key,
                "must have " + std::to_string(wanted) + " in dimension " + std::to_string(dim)
                    + " to agree with " + call.signature.name_of(other.slot->key) + " "
                    + describe(other.layout().dims) + ", but is " + describe(one.layout().dims));
}

// Kernels choose how to broadcast when they are made, from the dimensions known to be 1 then.
void require_broadcast(const Call &call, const Argument &one, const Argument &dst) {
    for (std::size_t dim = 0; dim < one.layout().dims.size(); ++dim)
        require_equal(call, one, dim, dst, dim, one.slot->expected.dims[dim] == 1);
}

void check_matmul(const Call &call, const Argument &dst) {
    const Argument &src = *call.find(DNNL_ARG_SRC), &weights = *call.find(DNNL_ARG_WEIGHTS);
    const std::size_t column = dst.layout().dims.size() - 1, row = column - 1;
    require_equal(call, weights, row, src, column);
    require_equal(call, dst, row, src, row);
    require_equal(call, dst, column, weights, column);
    for (std::size_t dim = 0; dim < row; ++dim) {
        const Argument &wider = src.layout().dims[dim] == 1 ? weights : src;
        require_equal(call, weights, dim, wider, dim, /*may_broadcast=*/true);
        require_equal(call, dst, dim, wider, dim);
    }
}

}  // namespace

void check_runtime_shapes(const Call &call) {
    const Argument *dst = call.find(DNNL_ARG_DST);
    if (!dst) return;
    const bool is_matmul = call.signature.kind == dnnl_matmul;
    if (is_matmul) check_matmul(call, *dst);
    for (const Argument &argument : call.arguments) {
        const int key = argument.slot->key;
        if (argument.slot->kind != Slot::Kind::tensor) continue;
        if (is_matmul && (key == DNNL_ARG_SRC || key == DNNL_ARG_WEIGHTS)) continue;
        require_broadcast(call, argument, *dst);
    }
}

}  // namespace dnnl::guards
