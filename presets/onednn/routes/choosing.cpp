#include "choosing.hpp"

#include "trailers.hpp"
#include "workaround.hpp"

namespace dnnl::routes {
namespace {

bool has_next(const primitive_desc_base &pd) {
    return dnnl_primitive_desc_next_impl(pd.get()) == dnnl_success;
}

// The pass before or after this one may run as it was described, so an opaque workspace must stay
// what it is. A pooling's is a tensor, which means the same in any layout.
bool suits_workspace(const Operation &op) {
    const memory::desc wanted = op.pd.workspace_desc();
    if (!op.has(DNNL_ARG_WORKSPACE)) return wanted.is_zero() || !op.is_backward();
    const Tensor &given = op.tensors.at(DNNL_ARG_WORKSPACE);
    return op.kind == dnnl_pooling || given.layout.format == Layout::Format::any
           || wanted == given.md || (op.is_backward() && wanted.is_zero());
}

// Weights that carry a trailer may be halved, which a reference kernel does not know.
bool suits_weights(const Operation &op) {
    return !op.is_reference() || op.kind == dnnl_rnn || !op.has(DNNL_ARG_WEIGHTS)
           || !op[DNNL_ARG_WEIGHTS].has_trailer;
}

// With the layouts that the kernel chose for those that were left to it.
Operation as_chosen(Operation op) {
    for (auto &[key, tensor] : op.tensors)
        if (tensor.layout.format == Layout::Format::any)
            tensor = tensor.viewed(op.pd.query_md(query::exec_arg_md, key));
    return op;
}

Operation with_open_weights(Operation op) {
    Tensor &weights = op.tensors.at(DNNL_ARG_WEIGHTS);
    weights =
        weights.viewed({weights.layout.dims, weights.md.get_data_type(), memory::format_tag::any});
    return op;
}

// An inner product does not take back the weights with a trailer that it has chosen itself.
bool describe_by_choosing_weights(Operation &op) {
    Operation open = with_open_weights(op);
    if (!open.describe() || open.pd.weights_desc(0) != op.tensors.at(DNNL_ARG_WEIGHTS).md)
        return false;
    op.pd = open.pd;
    op.kernel = open.kernel;
    return true;
}

// A route can replace a kernel that is passed over. It then starts from the weights that the kernel
// chose, so those should not have lost a bit to halving.
bool is_best_left_to_a_route(const Operation &op) {
    return op.has(DNNL_ARG_WEIGHTS) && op.kind != dnnl_rnn && !with_open_weights(op).describe()
           && !is_halved(op.tensors.at(DNNL_ARG_WEIGHTS), op.engine);
}

}  // namespace

bool Operation::describe() {
    if (kind == dnnl_inner_product && has(DNNL_ARG_WEIGHTS) && (*this)[DNNL_ARG_WEIGHTS].has_trailer
        && describe_by_choosing_weights(*this))
        return true;
    if (is_backward()) {
        Operation forward = forward_pass_of(*this);
        if (!forward.describe()) return false;
        hint = forward.pd;
    }
    pd = first_implementation(*this, hint);
    if (!pd) return false;
    do {
        kernel = pd.impl_info_str();
        if (suits_workspace(*this) && suits_weights(*this)
            && !Workaround::that_passes_over(as_chosen(*this)))
            return true;
    } while (has_next(pd));
    return false;
}

Operation forward_pass_of(const Operation &backward) {
    Operation forward = backward;
    forward.prop_kind = dnnl_forward_training;
    constexpr int gradient = DNNL_ARG_DIFF_SRC - DNNL_ARG_SRC;
    for (const auto &[key, tensor] : backward.tensors) {
        if (key >= DNNL_ARG_DIFF_SRC && key <= DNNL_ARG_DIFF_BIAS) {
            forward.tensors.erase(key);
            if (backward.kind != dnnl_rnn) forward.tensors.emplace(key - gradient, tensor);
        }
    }
    // Only a workspace is taken from the hint, so the others may be whatever oneDNN accepts.
    const bool is_free = !backward.has(DNNL_ARG_WORKSPACE);
    for (auto &[key, tensor] : forward.tensors) {
        const memory::data_type type = is_free ? memory::data_type::f32 : tensor.md.get_data_type();
        if (is_weights(key))
            tensor = tensor.viewed({tensor.layout.dims, type, memory::format_tag::any});
        else if (is_free) tensor = tensor.viewed({tensor.layout.dims, type, Dims()});
    }
    if (!is_free && backward.kind != dnnl_rnn && backward.kind != dnnl_pooling)
        forward.tensors.at(DNNL_ARG_DST) = forward.tensors.at(DNNL_ARG_SRC);
    return forward;
}

std::vector<std::string> pass_over_faulty_kernels(const primitive_desc_base &pd,
                                                  const guards::Origin &origin) {
    std::vector<std::string> faults;
    if (origin.size_for_zero != 0 || pd.get_engine().get_kind() != engine::kind::cpu) return faults;
    while (Workaround::may_pass_over(dnnl_primitive_kind_t(pd.get_kind()), pd.impl_info_str())) {
        const guards::Signature signature(pd.get(), &origin);
        if (signature.has_empty_tensor) break;
        const Operation op(pd.get(), signature, origin);
        const Workaround *found = Workaround::that_forbids(op);
        if (found && !has_next(pd)) found->refuse(op.kernel);
        if (!found) {
            found = Workaround::that_passes_over(op);
            if (!found || is_best_left_to_a_route(op) || !has_next(pd)) break;
        }
        faults.push_back(found->describe(op.kernel));
    }
    return faults;
}

}  // namespace dnnl::routes
