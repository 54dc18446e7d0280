#include "translation.hpp"

#include "../../native/release.hpp"
#include "../../workarounds/idle_strides.hpp"
#include "../copies.hpp"
#include "post_ops.hpp"
#include "steps.hpp"

namespace dnnl::graph_routes {

using routes::Operation;
using routes::PostOp;

namespace {

routes::Tensor with_last_dimension_second(const routes::Tensor &tensor) {
    Dims dims = tensor.layout.dims, strides = tensor.layout.strides;
    for (Dims *each : {&dims, &strides})
        std::rotate(each->begin() + 1, each->end() - 1, each->end());
    return tensor.reshaped(dims, strides);
}

}  // namespace

Translation::Translation(Route &route, Subgraph graph, const OpNotes &op)
    : route_(route), graph_(std::move(graph)), op_(op) {
    for (const OpNotes *each : post_ops_of(graph_, op)) post_ops_.push_back(*each);
    result_ = (post_ops_.empty() ? op : post_ops_.back()).outputs[0];
    rank_ = std::max<std::size_t>(graph_.dims(result_).size(), 1);
}

std::optional<Operation> Translation::operation() {
    std::optional<Operation> made = base();
    if (!made) return {};
    logical_tensor last = op_.outputs[0];
    for (const OpNotes &each : post_ops_) {
        if (each.is_binary()) {
            const logical_tensor &operand = each.inputs[each.inputs[0].get_id() == last.get_id()];
            made->post_ops.push_back(PostOp::binary(*binary_algorithm(each), data(operand)));
        } else if (each.kind == Kind::BiasAdd) {
            made->post_ops.push_back(PostOp::binary(dnnl_binary_add, bias_of(each)));
        } else {
            made->post_ops.push_back(*as_eltwise(each));
        }
        last = each.outputs[0];
    }
    return made;
}

std::optional<Operation> Translation::base() {
    if (is_on_images()) return image_operation();
    if (is_quantization(op_) || is_dequantization(op_)) return quantization();
    if (op_.kind == Kind::MatMul) return matmul();
    if (op_.is_any({Kind::PReLU, Kind::PReLUBackward})) return prelu();
    if (op_.is_any({Kind::Reorder, Kind::TypeCast}))
        return from_source(dnnl_reorder, dnnl_alg_kind_undef);
    if (const auto algorithm = binary_algorithm(op_)) return binary(*algorithm);
    if (op_.kind == Kind::SquaredDifference) {
        Operation made = binary(dnnl_binary_sub);
        made.post_ops.push_back(PostOp::eltwise(dnnl_eltwise_square, 0));
        return made;
    }
    if (const auto eltwise = as_eltwise(op_)) {
        Operation made = from_source(dnnl_eltwise, eltwise->algorithm);
        made.alpha = eltwise->alpha;
        made.beta = eltwise->beta;
        return made;
    }
    const bool is_usual = op_.get<std::string>(op::attr::mode, "none") == "none";
    if (op_.is_any({Kind::SoftMax, Kind::LogSoftmax}) && op_.outputs.size() == 1 && is_usual) {
        Operation made = from_source(
            dnnl_softmax, op_.kind == Kind::SoftMax ? dnnl_softmax_accurate : dnnl_softmax_log);
        made.axis = axis_of(graph_, op_);
        return made;
    }
    return {};
}

Operation Translation::from_source(dnnl_primitive_kind_t kind, dnnl_alg_kind_t algorithm) {
    Operation made(kind, route_.engine,
                   {{DNNL_ARG_SRC, data(op_.inputs[0])}, {DNNL_ARG_DST, data(result_)}});
    made.algorithm = algorithm;
    return made;
}

Operation Translation::binary(dnnl_alg_kind_t algorithm) {
    Operation made = from_source(dnnl_binary, algorithm);
    routes::Tensor &first = made.tensors.at(DNNL_ARG_SRC), second = data(op_.inputs[1]);
    const bool commutes = op_.is_any({Kind::Add, Kind::Multiply});
    if (commutes && first.layout.elements() < second.layout.elements()) std::swap(first, second);
    made.tensors.emplace(DNNL_ARG_SRC_1, second);
    return made;
}

std::optional<Operation> Translation::matmul() {
    if (graph_.dims(op_.inputs[0]).size() < 2 || graph_.dims(op_.inputs[1]).size() < 2) return {};
    Operation made(dnnl_matmul, route_.engine,
                   {{DNNL_ARG_SRC, matrices(0, op::attr::transpose_a)},
                    {DNNL_ARG_WEIGHTS, matrices(1, op::attr::transpose_b)},
                    {DNNL_ARG_DST, data(result_)}});
    if (op_.inputs.size() > 2) {
        const routes::Tensor bias = data(op_.inputs[2]);
        made.tensors.emplace(DNNL_ARG_BIAS,
                             routes::converted(route_, bias, guards::row_major(bias.layout)));
    }
    return made;
}

Operation Translation::prelu() {
    const bool is_last = is_channels_last(op_);
    const bool is_by_channel = graph_.dims(op_.inputs[1]).size() == 1 && rank_ > 2 && !is_last
                               && op_.get<bool>(op::attr::per_channel_broadcast, true);
    const auto with_channels_second = [&](const logical_tensor &named, bool are_slopes) {
        const routes::Tensor given = as_given(named, rank_);
        if (rank_ < 3 || !(is_last || (are_slopes && is_by_channel))) return given;
        return with_last_dimension_second(given);
    };
    Operation made(dnnl_prelu, route_.engine,
                   {{DNNL_ARG_SRC, with_channels_second(op_.inputs[0], false)},
                    {DNNL_ARG_WEIGHTS, with_channels_second(op_.inputs[1], true)}});
    if (op_.kind == Kind::PReLU) {
        made.tensors.emplace(DNNL_ARG_DST, with_channels_second(result_, false));
        return made;
    }
    made.prop_kind = dnnl_backward;
    made.tensors.insert({{DNNL_ARG_DIFF_DST, with_channels_second(op_.inputs[2], false)},
                         {DNNL_ARG_DIFF_SRC, with_channels_second(op_.outputs[0], false)},
                         {DNNL_ARG_DIFF_WEIGHTS, with_channels_second(op_.outputs[1], true)}});
    return made;
}

Operation Translation::quantization() {
    Operation made = from_source(dnnl_reorder, dnnl_alg_kind_undef);
    guards::Values values{dnnl_f32, is_quantization(op_) ? DNNL_ARG_DST : DNNL_ARG_SRC};
    if (is_per_channel(op_)) values.mask = 1 << axis_of(graph_, op_);
#if ONEDNN_AT_LEAST(3, 7)
    if (op_.get<std::string>(op::attr::qtype) == "per_group") {
        const Dims groups = op_.get<Dims>(op::attr::group_shape);
        if (elements(groups) != groups.end()[-2] * groups.back()) throw routes::NoImplementation();
        values.mask = (1 << groups.size()) - 1;
        values.groups.assign(groups.end() - 2, groups.end());
    }
#endif
    LogicalTensors tables(op_.inputs.begin() + 1, op_.inputs.end());
    if (tables.empty()) {
        const Dims points = op_.get<Dims>(op::attr::zps);
        tables = {add_constant(route_, graph_, op_.get<std::vector<float>>(op::attr::scales))};
        if (points != Dims(points.size()))
            tables.push_back(add_constant(route_, graph_, {points.begin(), points.end()}));
    }
    if (tables.size() > 1 && is_dequantization(op_) && is_per_channel(op_))
        return dequantization_by_channel(tables[0], tables[1]);
    made.tables.emplace(DNNL_ARG_ATTR_SCALES | values.source,
                        routes::Table{values, table(tables[0], values.type)});
    values.type = dnnl_s32;
    if (tables.size() > 1)
        made.tables.emplace(DNNL_ARG_ATTR_ZERO_POINTS | values.source,
                            routes::Table{values, table(tables[1], values.type)});
    return made;
}

// No fast kernel subtracts a zero point for each channel from integers.
Operation Translation::dequantization_by_channel(const logical_tensor &scales,
                                                 const logical_tensor &zero_points) {
    Operation made = from_source(dnnl_binary, dnnl_binary_sub);
    routes::Tensor &source = made.tensors.at(DNNL_ARG_SRC);
    source = routes::converted(route_, source, routes::in_type(source.layout, dnnl_f32));
    Dims dims(rank_, 1);
    dims[axis_of(graph_, op_)] = source.layout.dims[axis_of(graph_, op_)];
    made.tensors.emplace(DNNL_ARG_SRC_1, table(zero_points, dnnl_f32).reshaped(dims, Dims()));
    made.post_ops = {
        PostOp::binary(dnnl_binary_mul, table(scales, dnnl_f32).reshaped(dims, Dims()))};
    return made;
}

routes::Tensor Translation::as_given(const logical_tensor &named, std::size_t rank) {
    place_in_scratchpad(route_, graph_, named);
    const routes::Tensor given = graph_.argument(unsqueezed(graph_, named, rank));
    // As in workarounds/graph/idle_strides.cpp, so that both lead to the same kernel.
    const bool is_plain_matrix =
        op_.kind == Kind::MatMul && !given.layout.is_packed() && guards::is_row_major(given.layout);
    return given.viewed(is_plain_matrix ? guards::row_major(given.layout)
                                        : workarounds::with_usual_strides(given.md));
}

routes::Tensor Translation::data(const logical_tensor &named) {
    const routes::Tensor given = as_given(named, rank_);
    if (!is_on_images() || !is_channels_last(op_)) return given;
    return with_last_dimension_second(given);
}

routes::Tensor Translation::bias_of(const OpNotes &bias_add) {
    const routes::Tensor vector = table(bias_add.inputs[1], dnnl_f32);
    Dims dims(rank_, 1);
    const bool is_last = is_channels_last(bias_add);
    const bool is_rotated = is_on_images() && is_channels_last(op_);
    dims[is_rotated ? (is_last ? 1 : 2) : (is_last ? rank_ - 1 : 1)] = vector.layout.elements();
    return vector.reshaped(dims, Dims());
}

routes::Tensor Translation::matrices(std::size_t input, op::attr transpose) {
    const routes::Tensor given = data(op_.inputs[input]);
    if (!op_.get<bool>(transpose)) return given;
    Dims dims = given.layout.dims, strides = given.layout.strides;
    for (Dims *each : {&dims, &strides}) std::swap(each->end()[-2], each->back());
    return given.reshaped(dims, strides);
}

// Flat and without gaps.
routes::Tensor Translation::table(const logical_tensor &named, dnnl_data_type_t type) {
    place_in_scratchpad(route_, graph_, named);
    const routes::Tensor given = graph_.argument(named);
    const memory::data_type as{memory::data_type(type)};
    const routes::Tensor dense = routes::converted(route_, given, {given.layout.dims, as, Dims()});
    return dense.viewed({{given.layout.elements()}, as, Dims()});
}

}  // namespace dnnl::graph_routes
