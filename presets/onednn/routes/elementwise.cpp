#include "elementwise.hpp"

#include "copies.hpp"
#include "workaround.hpp"

namespace dnnl::routes {
namespace {

using Chain = std::vector<PostOp>;

// The types that the fast binary kernel reads and writes on every CPU that has them at all.
bool is_usual(dnnl_data_type_t type) {
    return type == dnnl_f32 || type == dnnl_s8 || type == dnnl_u8;
}

bool is_dense_plain(const Layout &layout) { return layout.is_plain() && layout.is_dense(); }

// The order that takes the fewest copies.
Dims order_of_work(const Layout &from, const Layout &to) {
    if (is_dense_plain(to) || (to.is_plain() && !from.is_plain())) return to.stepping_order();
    if (from.is_plain()) return from.stepping_order();
    return Layout(in_type(to, dnnl_f32).get()).stepping_order();
}

Tensor arranged(Route &route, const Tensor &tensor, const Dims &order) {
    const dnnl_data_type_t type = is_usual(tensor.layout.type) ? tensor.layout.type : dnnl_f32;
    return converted(route, tensor, in_order(tensor.layout.dims, type, order));
}

// Views tensors of one order as row-major, with as few dimensions as their broadcasts allow.
void merge_dimensions(const std::vector<Tensor *> &tensors, const Dims &order) {
    std::vector<Dims> merged(tensors.size());
    for (auto dim = order.rbegin(); dim != order.rend(); ++dim) {
        bool joins = dim != order.rbegin();
        for (std::size_t index = 0; joins && index < tensors.size(); ++index)
            joins = (tensors[index]->layout.dims[*dim] == 1) == (merged[index].back() == 1);
        for (std::size_t index = 0; index < tensors.size(); ++index) {
            if (!joins) merged[index].push_back(1);
            merged[index].back() *= tensors[index]->layout.dims[*dim];
        }
    }
    // Kernels take one value for each row as one for each channel, which is the second dimension.
    const auto has_rows = [](const Dims &dims) {
        return dims.size() == 2 && dims[0] > dims[1] && dims[1] == 1;
    };
    const bool needs_batch = order.empty() || std::any_of(merged.begin(), merged.end(), has_rows);
    for (std::size_t index = 0; index < tensors.size(); ++index) {
        if (needs_batch) merged[index].insert(merged[index].begin(), 1);
        *tensors[index] = tensors[index]->reshaped(merged[index], {});
    }
}

// The first post-op as a primitive, with the others fused to it.
Operation as_primitive(const engine &owner, const Tensor &from, const Chain &chain,
                       const Tensor &to, const Dims &order) {
    const PostOp &first = chain[0];
    Operation op(first.kind, owner, first.operands);
    op.algorithm = first.algorithm, op.alpha = first.alpha, op.beta = first.beta;
    op.tensors.insert({{DNNL_ARG_SRC, from}, {DNNL_ARG_DST, to}});
    op.post_ops.assign(chain.begin() + 1, chain.end());
    std::vector<Tensor *> tensors;
    for (auto &[key, tensor] : op.tensors) tensors.push_back(&tensor);
    for (PostOp &each : op.post_ops)
        for (auto &[key, tensor] : each.operands) tensors.push_back(&tensor);
    merge_dimensions(tensors, order);
    return op;
}

// How many post-ops from the start of the chain one fast kernel might take.
std::size_t fusable(const Chain &chain) {
    const auto is_simple = [](const PostOp &each) {
        return each.kind == dnnl_eltwise || (each.kind == dnnl_binary && !each.is_select());
    };
    if (chain[0].kind != dnnl_binary || chain[0].is_select()) return 1;
    return std::find_if_not(chain.begin(), chain.end(), is_simple) - chain.begin();
}

bool is_fast(Operation &op) {
    return op.describe() && !op.is_reference() && !Workaround::that_strikes(op);
}

// A copy of a plain tensor in `md`, which may be larger where the tensor has size 1.
Tensor repeated(Route &route, const Tensor &plain, const memory::desc &md) {
    const Tensor made = route.temporary(md);
    Dims strides = plain.layout.strides;
    for (std::size_t dim = 0; dim < strides.size(); ++dim)
        if (plain.layout.dims[dim] != made.layout.dims[dim]) strides[dim] = 0;
    copy(route, plain.reshaped(made.layout.dims, strides), made);
    return made;
}

// Fast kernels take only some broadcasts. This repeats the operand, along the inner dimensions
// first, until one takes it. Returns false if none would.
bool widen_operand(Route &route, const Tensor &from, PostOp &post_op, const Tensor &to,
                   const Dims &order) {
    if (post_op.operands.size() != 1) return false;
    auto &[key, operand] = *post_op.operands.begin();
    Dims dims = operand.layout.dims;
    for (const dnnl_dim_t dim : order) {
        if (dims[dim] == to.layout.dims[dim]) continue;
        dims[dim] = to.layout.dims[dim];
        const memory::desc md = in_order(dims, operand.layout.type, order);
        PostOp wider = post_op;
        wider.operands.at(key) = operand.viewed(md);
        Operation trial = as_primitive(route.engine, from, {wider}, to, order);
        if (!is_fast(trial)) continue;
        operand = repeated(route, operand, md);
        return true;
    }
    return false;
}

// What a sum post-op adds.
Tensor summand(Route &route, const PostOp &sum, Tensor before) {
    if (sum.type != dnnl_data_type_undef && sum.type != before.layout.type) {
        before = converted(route, before, in_type(before.layout, before.layout.type));
        before = before.viewed(in_type(before.layout, sum.type));
    }
    if (sum.alpha == 1 && sum.zero_point == 0) return before;
    const Tensor scaled = route.temporary(in_type(before.layout, dnnl_f32));
    const float shift = -sum.alpha * sum.zero_point;
    apply_post_ops(route, before, {PostOp::eltwise(dnnl_eltwise_linear, sum.alpha, shift)}, scaled);
    return scaled;
}

}  // namespace

void apply_post_ops(Route &route, const Tensor &from, Chain chain, const Tensor &to) {
    if (chain.empty()) return copy(route, from, to);
    const Dims &dims = to.layout.dims;
    const Dims order = order_of_work(from.layout, to.layout);
    for (PostOp &each : chain) {
        if (each.kind == dnnl_sum) each = PostOp::binary(dnnl_binary_add, summand(route, each, to));
        if (each.kind == dnnl_prelu) each.operands.at(DNNL_ARG_WEIGHTS) = slopes_of(each, dims);
        for (auto &[key, operand] : each.operands)
            operand =
                arranged(route, each.is_select() ? expanded(route, operand, dims) : operand, order);
    }

    const memory::desc wide = in_order(dims, dnnl_f32, order);
    const bool writes_directly = is_dense_plain(to.layout) && is_usual(to.layout.type);
    Tensor source = arranged(route, from, order);
    std::optional<Tensor> spare;  // which the steps may overwrite
    const bool is_copy =
        source.key == Tensor::temporary && (from.key != source.key || from.offset != source.offset);
    if (is_copy && source.layout.type == dnnl_f32) spare = source;
    for (std::size_t count = fusable(chain); !chain.empty();) {
        // Only a binary op of two inputs converts between types.
        const bool converts = chain[0].kind == dnnl_binary && !chain[0].is_select();
        const bool is_last =
            count == chain.size() && writes_directly && (converts || to.layout.type == dnnl_f32);
        if (!is_last && !spare) spare = route.temporary(wide);
        const Tensor target = is_last ? to : *spare;
        const Chain some(chain.begin(), chain.begin() + count);
        Operation op = as_primitive(route.engine, source, some, target, order);
        const bool fast = is_fast(op);
        if (source.layout.type != dnnl_f32 && !(converts && fast)) {
            if (!spare) spare = route.temporary(wide);
            copy(route, source, *spare);
            source = *spare;
        } else if (count > 1 && !fast) {
            count = 1;
        } else if (!fast && widen_operand(route, source, chain[0], target, order)) {
            count = fusable(chain);
        } else {
            route.add(std::move(op));
            if (is_last) return;
            source = target;
            chain.erase(chain.begin(), chain.begin() + count);
            if (!chain.empty()) count = fusable(chain);
        }
    }
    copy(route, source, to);
}

Tensor expanded(Route &route, const Tensor &tensor, const Dims &dims) {
    if (tensor.layout.dims == dims) return tensor;
    const Tensor plain = converted(route, tensor, guards::row_major(tensor.layout));
    return repeated(route, plain, {dims, plain.md.get_data_type(), Dims()});
}

}  // namespace dnnl::routes
