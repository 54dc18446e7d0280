// Reductions and normalizations sum in f32, which drops the later ones of millions of terms. Such
// an op runs as a primitive, whose workarounds sum in double precision.
// Releases: >=3.13
#include "../../routes/graph/workaround.hpp"
#include "../normalization.hpp"

namespace dnnl::graph_routes::long_sums {

using routes::Operation;
using routes::Tensor;

bool is_sum(const OpNotes &op) {
    return op.is_any(
        {Kind::ReduceL1, Kind::ReduceL2, Kind::ReduceMean, Kind::ReduceSum, Kind::BiasAddBackward});
}

dnnl_primitive_kind_t normalization_of(const OpNotes &op) {
    if (op.is_any({Kind::BatchNormForwardTraining, Kind::BatchNormTrainingBackward}))
        return dnnl_batch_normalization;
    if (op.is_any({Kind::LayerNorm, Kind::LayerNormBackward, RMSNorm}))
        return dnnl_layer_normalization;
#if ONEDNN_AT_LEAST(3, 3)
    if (op.kind == GroupNorm) return dnnl_group_normalization;
#endif
    return dnnl_undefined_primitive;
}

std::size_t channel_axis(const OpNotes &op, const Dims &dims) {
    const bool is_last = is_channels_last(op) || normalization_of(op) == dnnl_layer_normalization;
    return is_last ? dims.size() - 1 : 1;
}

// The source's dimensions, with 1 for those that are summed over.
Dims kept_dims(const OpNotes &op, const Dims &source) {
    Dims kept = source;
    for (const Dim axis : op.get<Dims>(op::attr::axes))
        kept[(axis + kept.size()) % kept.size()] = 1;
    if (op.kind == Kind::BiasAddBackward)
        for (std::size_t dim = 0; dim < kept.size(); ++dim)
            if (dim != channel_axis(op, source)) kept[dim] = 1;
    return kept;
}

Dim longest_sum(const OpNotes &op, const Dims &dims) {
    if (is_sum(op)) return elements(dims) / elements(kept_dims(op, dims));
    const Dim channels = dims[channel_axis(op, dims)], others = elements(dims) / channels;
    if (normalization_of(op) == dnnl_batch_normalization) return others;
    if (normalization_of(op) == dnnl_layer_normalization)
        return op.kind == Kind::LayerNormBackward ? std::max(channels, others) : channels;
    return elements(dims) / dims[0] / op.get<Dim>(op::attr::groups, 1);
}

bool strikes(const Subgraph &graph, const OpNotes &op) {
    if (!is_sum(op) && normalization_of(op) == dnnl_undefined_primitive) return false;
    const Dims dims = graph.dims(op.inputs[0]);
    return elements(dims) > routes::most_f32_terms
           && longest_sum(op, dims) > routes::most_f32_terms;
}

// Gives the op's ports to a primitive.
class Ports {
public:
    Ports(Route &route, Subgraph &graph, const OpNotes &op)
        : route_(route), graph_(graph), op_(op) {}

    // With its channels second, unless the op is a layer normalization.
    Tensor data(const logical_tensor &named) const {
        const Tensor given = whole(named);
        if (!is_channels_last(op_) || normalization_of(op_) == dnnl_layer_normalization)
            return given;
        Dims dims = given.layout.dims, strides = given.layout.strides;
        for (Dims *each : {&dims, &strides})
            std::rotate(each->begin() + 1, each->end() - 1, each->end());
        return given.reshaped(dims, strides);
    }

    Tensor whole(const logical_tensor &named) const {
        const std::size_t rank = std::max<std::size_t>(graph_.dims(named).size(), 1);
        return graph_.argument(unsqueezed(graph_, named, rank));
    }

    // These do nothing if the op lacks the port.
    void read(Operation &made, int key, std::size_t input, const Dims &dims) const {
        if (input < op_.inputs.size())
            made.tensors.emplace(key, walkable(route_, whole(op_.inputs[input]), dims));
    }
    void write(Operation &made, int key, std::size_t output, const Dims &dims) {
        if (output >= op_.outputs.size()) return;
        made.tensors.emplace(key, route_.temporary({dims, memory::data_type::f32, Dims()}));
        written_.emplace(key, output);
    }

    void add(const Operation &made) const {
        route_.add(made);
        for (const auto &[key, output] : written_)
            store(route_, made.tensors.at(key), whole(op_.outputs[output]));
    }

private:
    Route &route_;
    Subgraph &graph_;
    const OpNotes &op_;
    std::map<int, std::size_t> written_;
};

void add_sum(Route &route, Ports ports, const OpNotes &op) {
    Operation made(dnnl_reduction, route.engine, {{DNNL_ARG_SRC, ports.whole(op.inputs[0])}});
    made.algorithm = op.kind == Kind::ReduceMean ? dnnl_reduction_mean : dnnl_reduction_sum;
    if (op.is_any({Kind::ReduceL1, Kind::ReduceL2})) made.algorithm = dnnl_reduction_norm_lp_sum;
    made.p = op.kind == Kind::ReduceL2 ? 2 : 1;
    ports.write(made, DNNL_ARG_DST, 0, kept_dims(op, made.src().dims));
    ports.add(made);
}

void add_running_averages(Route &route, const Ports &ports, const OpNotes &op,
                          const Operation &made) {
    const auto blend = [momentum = op.get<float>(op::attr::momentum, 0.5f)](float now, float old) {
        return old * momentum + now * (1 - momentum);
    };
    for (const auto &[key, port] : {std::pair{DNNL_ARG_MEAN, 1}, {DNNL_ARG_VARIANCE, 2}}) {
        const Tensor now = made.tensors.at(key);
        compute(route, {now, walkable(route, ports.whole(op.inputs[port]))}, blend, now);
        store(route, now, ports.whole(op.outputs[port]));
    }
}

void add_normalization(Route &route, Ports ports, const OpNotes &op) {
    Operation made(normalization_of(op), route.engine, {{DNNL_ARG_SRC, ports.data(op.inputs[0])}});
    made.epsilon = op.get<float>(op::attr::epsilon, 1e-5f);
    made.size = op.get<Dim>(op::attr::groups, 1);
    const Dims statistics = workarounds::dims_of_statistics(made);
    const Dims channels{elements(workarounds::Grouping(made).scales)};
    const bool is_affine = op.get<bool>(op::attr::use_affine, true);
    const bool has_averages = op.kind == Kind::BatchNormForwardTraining;
    if (op.sums_over_batch()) {
        made.prop_kind = op.outputs.size() > 1 ? dnnl_backward : dnnl_backward_data;
        made.tensors.insert({{DNNL_ARG_DIFF_DST, ports.data(op.inputs[1])},
                             {DNNL_ARG_DIFF_SRC, ports.data(op.outputs[0])}});
        ports.read(made, DNNL_ARG_MEAN, 2, statistics);
        ports.read(made, DNNL_ARG_VARIANCE, 3, statistics);
        if (is_affine) ports.read(made, DNNL_ARG_SCALE, 4, channels);
        ports.write(made, DNNL_ARG_DIFF_SCALE, 1, channels);
        ports.write(made, DNNL_ARG_DIFF_SHIFT, 2, channels);
    } else {
        if (op.outputs.size() > 1) made.prop_kind = dnnl_forward_training;
        made.tensors.emplace(DNNL_ARG_DST, ports.data(op.outputs[0]));
        const std::size_t first = has_averages ? 3 : 1;
        if (is_affine) ports.read(made, DNNL_ARG_SCALE, first, channels);
        if (is_affine) ports.read(made, DNNL_ARG_SHIFT, first + 1, channels);
        ports.write(made, DNNL_ARG_MEAN, first, statistics);
        ports.write(made, DNNL_ARG_VARIANCE, first + 1, statistics);
    }
    if (made.has(DNNL_ARG_SCALE)) made.flags |= dnnl_use_scale;
    if (made.has(DNNL_ARG_SHIFT) || made.has(DNNL_ARG_DIFF_SHIFT)) made.flags |= dnnl_use_shift;
    if (op.kind == RMSNorm) made.flags |= workarounds::rms_norm;
    ports.add(made);
    if (has_averages) add_running_averages(route, ports, op, made);
}

void reroute(Route &route, Subgraph graph, const OpNotes &op) {
    if (graph.ops.size() > 1) split_around(route, graph, op);
    else if (is_sum(op)) add_sum(route, Ports(route, graph, op), op);
    else add_normalization(route, Ports(route, graph, op), op);
}

const Workaround workaround(strikes, reroute);

}  // namespace dnnl::graph_routes::long_sums
