#include "primitives.hpp"

#include "../choosing.hpp"
#include "../copies.hpp"
#include "../unfusing.hpp"
#include "../workaround.hpp"
#include "post_ops.hpp"
#include "steps.hpp"
#include "translation.hpp"

namespace dnnl::graph_routes {
namespace {

using routes::Operation;

bool is_image(int key) {
    return key == DNNL_ARG_SRC || key == DNNL_ARG_DST || key == DNNL_ARG_DIFF_SRC
           || key == DNNL_ARG_DIFF_DST;
}

// The graph API puts the channels of a convolution's images last. It has the kernel choose the
// other layouts of a convolution, all those of a deconvolution, and that of most other results.
std::map<int, memory::desc> layouts_chosen_for(Operation op) {
    if (op.kind == dnnl_reorder || op.kind == dnnl_matmul) return {};
    const bool chooses_all = op.kind == dnnl_convolution || op.kind == dnnl_deconvolution;
    std::map<int, memory::desc> chosen;
    for (auto &[key, tensor] : op.tensors) {
        if (!chooses_all && key != DNNL_ARG_DST && key != DNNL_ARG_DIFF_SRC) continue;
        chosen[key] = {tensor.layout.dims, tensor.md.get_data_type(), memory::format_tag::any};
        if (op.kind == dnnl_convolution && is_image(key))
            chosen[key] = guards::channels_last(tensor.layout);
        tensor = tensor.viewed(chosen[key]);
    }
    op.pd = routes::first_implementation(op, op.describe() ? op.hint : primitive_desc_base());
    if (!op.pd) return {};
    for (auto &[key, md] : chosen) md = op.pd.query_md(query::exec_arg_md, key);
    return chosen;
}

// A fusion reads the integers that a Dequantize would convert.
void read_integers(Subgraph &graph, const OpNotes &op) {
    for (const logical_tensor &input : op.inputs) {
        const OpNotes *producer = graph.producer_of(input);
        if (!producer || !is_dequantization(*producer)) continue;
        const logical_tensor integers = graph[producer->inputs[0]];
        logical_tensor &changed = graph.tensors.at(input.get_id());
        changed.data.data_type = integers.data.data_type;
        if (has_known_strides(integers)) changed.data.layout = integers.data.layout;
    }
}

void add_source_zero_point(Operation &made, const Subgraph &graph, const OpNotes &op) {
    const OpNotes *producer = graph.producer_of(op.inputs[0]);
    const Dims points = producer ? producer->get<Dims>(op::attr::zps) : Dims();
    if (!is_product(op) || points == Dims(points.size())) return;
    const int key = DNNL_ARG_ATTR_ZERO_POINTS | DNNL_ARG_SRC;
    const memory::desc one({1}, memory::data_type::s32, Dims());
    made.tables.emplace(
        key, routes::Table{{dnnl_s32, DNNL_ARG_SRC}, routes::Tensor::argument(key, one)});
}

// The graph API copies the first addend like the result into it, and makes that post-op a sum.
void use_sum(Operation &made) {
    if (made.kind == dnnl_eltwise || made.kind == dnnl_pooling || made.kind == dnnl_softmax) return;
    for (routes::PostOp &each : made.post_ops) {
        if (each.algorithm != dnnl_binary_add) continue;
        const routes::Layout &addend = each.operands.at(DNNL_ARG_SRC_1).layout;
        if (addend.dims != made.dst().dims || addend.type != made.dst().type) continue;
        each = {dnnl_sum, dnnl_alg_kind_undef, {}, 1};
        return;
    }
}

// It also has a convolution choose the layout of each operand that is as large as the result.
void open_full_operands(Operation &made) {
    if (made.kind != dnnl_convolution && made.kind != dnnl_deconvolution) return;
    for (routes::PostOp &each : made.post_ops)
        for (auto &[key, operand] : each.operands)
            if (operand.layout.dims == made.dst().dims)
                operand = operand.viewed(
                    {operand.layout.dims, operand.md.get_data_type(), memory::format_tag::any});
}

}  // namespace

bool is_faulty_as_primitive(Subgraph graph, const OpNotes &op) try {
    if (is_product(op) || is_pooling(op)) read_integers(graph, op);
    Route unused(graph.target);
    std::optional<Operation> made = Translation(unused, graph, op).operation();
    if (!made) return false;
    add_source_zero_point(*made, graph, op);
    use_sum(*made);
    open_full_operands(*made);
    for (const auto &[key, md] : layouts_chosen_for(*made))
        made->tensors.at(key) = made->tensors.at(key).viewed(md);
    // The graph API runs the first kernel, which `describe` may pass over.
    const bool is_described = made->describe();
    const primitive_desc_base first = routes::first_implementation(*made, made->hint);
    if (!first) return false;
    return !is_described || made->kernel != first.impl_info_str()
           || routes::Workaround::that_strikes(*made);
} catch (const error &) {
    return false;
}

void add_as_primitive(Route &route, Subgraph graph, const OpNotes &op) {
    if (graph.is_fed(op)) return split_before(route, graph, op);
    const std::vector<const OpNotes *> post_ops = post_ops_of(graph, op);
    for (const OpNotes *each : post_ops) {
        if (!each->is_binary()) continue;
        const auto makes_operand = [&](const OpNotes &other) {
            const bool is_in_chain =
                other.id == op.id || std::count(post_ops.begin(), post_ops.end(), &other);
            return !is_in_chain && other.feeds(*each);
        };
        const auto other = std::find_if(graph.ops.begin(), graph.ops.end(), makes_operand);
        if (other != graph.ops.end()) return split_after(route, graph, *other);
    }
    if (graph.ops.size() > 1 + post_ops.size())
        return split_after(route, graph, post_ops.empty() ? op : *post_ops.back());

    std::optional<Operation> made = Translation(route, graph, op).operation();
    if (!made) throw routes::NoImplementation();
    // A reorder takes few masks for 4-bit data, though a fusion that was split may have had any.
    if (is_dequantization(op) && made->kind == dnnl_reorder && !made->describe())
        return routes::unfuse_reorder(route, *made);
    routes::add_on_copies(route, *made, layouts_chosen_for(*made));
}

}  // namespace dnnl::graph_routes
