#include "post_ops.hpp"

namespace dnnl::graph_routes {
namespace {

// Null if the tensor is needed elsewhere too.
const OpNotes *only_reader_of(const Subgraph &graph, const logical_tensor &named) {
    std::vector<const OpNotes *> readers;
    for (const OpNotes &op : graph.ops)
        for (const logical_tensor &input : op.inputs)
            if (input.get_id() == named.get_id()) readers.push_back(&op);
    return readers.size() == 1 && !graph.is_port(named) ? readers[0] : nullptr;
}

bool takes_post_ops(const Subgraph &graph, const OpNotes &base) {
    if (base.is_binary()) {
        const Dims first = graph.dims(base.inputs[0]), second = graph.dims(base.inputs[1]);
        const bool may_swap = base.is_any({Kind::Add, Kind::Multiply}) && elements(first) == 1;
        return may_swap || elements(second) == 1 || elements(second) == elements(first);
    }
    return is_product(base) || is_pooling(base) || is_reduction(base) || as_eltwise(base)
           || base.is_any({Kind::Interpolate, Kind::SoftMax, Kind::LayerNorm, GroupNorm});
}

bool takes_operand(const OpNotes &base, Dims operand, const Dims &result) {
    operand.insert(operand.begin(), result.size() - operand.size(), 1);
    if (operand == result || elements(operand) == 1) return true;
    if (base.kind == Kind::MatMul && result.size() >= 4) return result.size() == 4;
    const std::size_t axis = std::max_element(operand.begin(), operand.end()) - operand.begin();
    return operand[axis] == elements(operand) && takes_operand_along(base, axis, result.size());
}

bool can_follow(const Subgraph &graph, const OpNotes &base, const logical_tensor &result,
                const OpNotes &next) {
    if (next.kind == Kind::BiasAdd) return is_product(base) && base.writes(result);
    if (!next.is_binary()) return as_eltwise(next) && !is_pooling(base) && !as_eltwise(base);
    const bool comes_first = next.inputs[0].get_id() == result.get_id();
    if (next.kind == Kind::Subtract && base.kind == Kind::MatMul) return false;
    return (comes_first || !next.is_any({Kind::Subtract, Kind::Divide}))
           && graph.dims(next.outputs[0]) == graph.dims(result)
           && takes_operand(base, graph.dims(next.inputs[comes_first]), graph.dims(result));
}

}  // namespace

std::optional<routes::PostOp> as_eltwise(const OpNotes &op) {
    const auto with = [](dnnl_alg_kind_t algorithm, float alpha = 0, float beta = 0) {
        return routes::PostOp::eltwise(algorithm, alpha, beta);
    };
    const float alpha = op.get<float>(op::attr::alpha), beta = op.get<float>(op::attr::beta, 1);
    switch (op.kind) {
    case Kind::Abs: return with(dnnl_eltwise_abs);
    case Kind::Clamp:
        return with(dnnl_eltwise_clip_v2, op.get<float>(op::attr::min),
                    op.get<float>(op::attr::max));
    case Kind::Elu: return with(dnnl_eltwise_elu, alpha);
    case Kind::Exp: return with(dnnl_eltwise_exp);
    case Kind::GELU:
        return with(op.get<std::string>(op::attr::mode) == "gelu_tanh" ? dnnl_eltwise_gelu_tanh
                                                                       : dnnl_eltwise_gelu_erf);
    case Kind::HardSigmoid: return with(dnnl_eltwise_hardsigmoid, alpha, beta);
    case Kind::HardSwish: return with(dnnl_eltwise_hardswish, 1.f / 6, 0.5f);
    case Kind::LeakyReLU: return with(dnnl_eltwise_relu, alpha);
    case Kind::Log: return with(dnnl_eltwise_log);
    case Kind::Mish: return with(dnnl_eltwise_mish);
    case Kind::Reciprocal: return with(dnnl_eltwise_pow, 1, -1);
    case Kind::ReLU: return with(dnnl_eltwise_relu);
    case Kind::Round: return with(dnnl_eltwise_round);
    case Kind::Sigmoid: return with(dnnl_eltwise_logistic);
    case Kind::SoftPlus: return with(dnnl_eltwise_soft_relu, beta);
    case Kind::Sqrt: return with(dnnl_eltwise_sqrt);
    case Kind::Square: return with(dnnl_eltwise_square);
    case Kind::Tanh: return with(dnnl_eltwise_tanh);
    default: return {};
    }
}

std::optional<dnnl_alg_kind_t> binary_algorithm(const OpNotes &op) {
    if (op.kind == GreaterEqual) return dnnl_binary_ge;
    switch (op.kind) {
    case Kind::Add: return dnnl_binary_add;
    case Kind::Divide: return dnnl_binary_div;
    case Kind::Maximum: return dnnl_binary_max;
    case Kind::Minimum: return dnnl_binary_min;
    case Kind::Multiply: return dnnl_binary_mul;
    case Kind::Subtract: return dnnl_binary_sub;
    default: return {};
    }
}

bool takes_operand_along(const OpNotes &base, std::size_t axis, std::size_t rank) {
    const bool has_channels =
        is_pooling(base)
        || base.is_any({Kind::Convolution, Kind::ConvTranspose, Kind::Interpolate, GroupNorm});
    return !has_channels || axis == (is_channels_last(base) ? rank - 1 : 1);
}

std::vector<const OpNotes *> post_ops_of(const Subgraph &graph, const OpNotes &base) {
    std::vector<const OpNotes *> chain;
    if (!takes_post_ops(graph, base)) return chain;
    for (const OpNotes *last = &base;; last = chain.back()) {
        const OpNotes *next = only_reader_of(graph, last->outputs[0]);
        if (!next || !can_follow(graph, base, last->outputs[0], *next)) return chain;
        chain.push_back(next);
    }
}

bool is_post_op(const Subgraph &graph, const OpNotes &op) {
    std::set<std::size_t> taken;
    for (const OpNotes &base : graph.ops)
        if (!taken.count(base.id))
            for (const OpNotes *each : post_ops_of(graph, base)) taken.insert(each->id);
    return taken.count(op.id);
}

}  // namespace dnnl::graph_routes
