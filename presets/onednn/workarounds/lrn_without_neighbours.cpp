// The AVX-512 LRN crashes while it is made for training, if its window has no channel but the
// middle one. The descriptor moves on to the slow reference kernel, and elementwise steps run in
// its place.
// Releases: >=3.11
#include "../routes/choosing.hpp"
#include "common.hpp"

namespace dnnl::workarounds::lrn_without_neighbours {

bool strikes(const Operation &op) {
    return op.algorithm == dnnl_lrn_across_channels && op.size < 3
           && op.prop_kind != dnnl_forward_inference;
}

bool was_passed_over(const Operation &op) {
    if (!strikes(op) || (op.beta != 0.75f && op.beta != 1)) return false;
    Operation forward = op;
    const Tensor &src = op.tensors.at(DNNL_ARG_SRC);
    forward.prop_kind = dnnl_forward_training;
    forward.tensors = {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, src}};
    const primitive_desc_base first = first_implementation(forward, {});
    return first && first.impl_info_str() != op.kernel;
}

// With u = (k + alpha x^2 / size)^(-1/4), the result is x u^(4 beta), and its slope is
// (1 - 2 beta + 2 beta k u^4) u^(4 beta). Roots and products are much faster than any other power.
void reroute(Route &route, Operation op) {
    const Layout &src = op.src();
    const memory::desc plain = src.is_plain() ? without_gaps(src) : unblocked(src);
    const memory::desc md = in_type(Layout(plain.get()), dnnl_f32);
    const Tensor x = converted(route, op.tensors.at(DNNL_ARG_SRC), md), u = route.temporary(md);
    const auto times = [](const Tensor &factor) { return PostOp::binary(dnnl_binary_mul, factor); };
    const PostOp root = PostOp::eltwise(dnnl_eltwise_sqrt, 0);
    const PostOp base = PostOp::eltwise(dnnl_eltwise_linear, op.alpha / op.size, op.k);
    const PostOp reciprocal = PostOp::eltwise(dnnl_eltwise_pow, 1, -1);
    apply_post_ops(route, x, {times(x), base, reciprocal, root, root}, u);

    std::vector<PostOp> chain(int(4 * op.beta), times(u));
    if (!op.is_backward()) return apply_post_ops(route, x, chain, op.tensors.at(DNNL_ARG_DST));
    const PostOp slope = PostOp::eltwise(dnnl_eltwise_linear, 2 * op.beta * op.k, 1 - 2 * op.beta);
    chain.insert(chain.begin(), {times(u), PostOp::eltwise(dnnl_eltwise_square, 0), slope});
    chain.push_back(times(op.tensors.at(DNNL_ARG_DIFF_DST)));
    apply_post_ops(route, u, chain, op.tensors.at(DNNL_ARG_DIFF_SRC));
}

constexpr const char *fault = "crashes on a local size below 3";
const Workaround entry(fault, {{dnnl_lrn}, "jit"}, strikes, Workaround::next_kernel);
const Workaround in_its_place(fault, {{dnnl_lrn}, "ref"}, was_passed_over, reroute);

}  // namespace dnnl::workarounds::lrn_without_neighbours
