#include "copies.hpp"

#include <cstring>

#include "functions.hpp"
#include "nibbles.hpp"

namespace dnnl::routes {
namespace {

// Whether the two would be equal but for the offset of the first.
bool differ_by_shift(const Layout &one, const Layout &other) {
    if (!one.is_known_strided() || !other.is_known_strided() || one.type != other.type
        || one.padded_dims != other.padded_dims || one.block_sizes != other.block_sizes
        || one.block_dims != other.block_dims || one.offset * guards::bits_of(one.type) % 8 != 0
        || other.offset != 0 || one.has_trailer || other.has_trailer)
        return false;
    for (std::size_t dim = 0; dim < one.dims.size(); ++dim)
        if (one.padded_dims[dim] > 1 && one.strides[dim] != other.strides[dim]) return false;
    return true;
}

std::optional<Tensor> without_a_copy(const Tensor &tensor, const memory::desc &md) {
    if (tensor.md == md) return tensor;
    if (!differ_by_shift(tensor.layout, Layout(md.get()))) return {};
    return tensor.viewed(md, tensor.layout.first_byte());
}

Tensor &argument_of(Operation &op, int key) {
    const int base = DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE;
    return key < base ? op.tensors.at(key) : op.post_ops.at(key / base - 1).operands.at(key % base);
}

// Weights that suited the caller's layouts may suit no fast kernel for the new ones.
void choose_weights_anew(const Operation &op, std::map<int, memory::desc> &changes) {
    const int key = op.has(DNNL_ARG_WEIGHTS) ? DNNL_ARG_WEIGHTS : DNNL_ARG_DIFF_WEIGHTS;
    const bool has_filters = op.kind == dnnl_convolution || op.kind == dnnl_deconvolution
                             || op.kind == dnnl_inner_product;
    if (!has_filters || changes.count(key) || !op[key].is_known_strided() || op[key].has_trailer)
        return;
    Operation trial = op;
    for (const auto &[changed, md] : changes)
        argument_of(trial, changed) = argument_of(trial, changed).viewed(md);
    if (trial.describe() && !trial.is_reference()) return;
    Tensor &weights = trial.tensors.at(key);
    const memory::data_type type = weights.md.get_data_type();
    weights = weights.viewed({weights.layout.dims, type, memory::format_tag::any});
    if (!trial.describe()) return;
    // Kernels without VNNI halve the weights that carry a trailer, and so lose a bit.
    const memory::desc chosen = trial.pd.query_md(query::exec_arg_md, key);
    if (!Layout(chosen.get()).has_trailer) changes.insert_or_assign(key, chosen);
}

// Changes the operation, and gives each copy that it will write with the tensor that it stands for.
std::vector<std::pair<Tensor, Tensor>> use_copies(Route &route, Operation &op,
                                                  const std::map<int, memory::desc> &changes) {
    std::vector<std::pair<Tensor, Tensor>> results;
    for (const auto &[key, md] : changes) {
        Tensor &tensor = argument_of(op, key);
        const Tensor given = tensor;
        const auto same = without_a_copy(given, md);
        tensor = same ? *same : route.temporary(md);
        if (same) continue;
        if (!op.writes(key) || op.accumulates_into(key)) copy(route, given, tensor);
        if (op.writes(key)) results.emplace_back(tensor, given);
    }
    return results;
}

}  // namespace

void copy(Route &route, const Tensor &from, const Tensor &to) {
    Operation op(dnnl_reorder, route.engine, {{DNNL_ARG_SRC, from}, {DNNL_ARG_DST, to}});
    if (op.describe()) return route.add_described(op);
    const bool has_nibbles = from.layout.is_packed() || to.layout.is_packed();
    if (has_nibbles && from.layout.is_known_strided() && to.layout.is_known_strided())
        return copy_nibbles(route, from, to);
    // oneDNN converts each type to and from f32, but not to each other.
    if (from.layout.type == dnnl_f32 || to.layout.type == dnnl_f32) throw NoImplementation();
    copy(route, converted(route, from, in_type(to.layout, dnnl_f32)), to);
}

Tensor converted(Route &route, const Tensor &tensor, const memory::desc &md) {
    if (const auto same = without_a_copy(tensor, md)) return *same;
    const Tensor made = route.temporary(md);
    copy(route, tensor, made);
    return made;
}

void add_on_copies(Route &route, Operation op, const std::map<int, memory::desc> &wanted) {
    std::map<int, memory::desc> changes = wanted;
    choose_weights_anew(op, changes);
    const auto results = use_copies(route, op, changes);
    route.add(std::move(op));
    for (const auto &[result, given] : results) copy(route, result, given);
}

void add_reshaped(Route &route, Operation op,
                  const std::function<Dims(int, const Dims &)> &reshape) {
    std::map<int, memory::desc> changes;
    for (const auto &[key, tensor] : op.tensors)
        changes.emplace(key, guards::row_major(tensor.layout));
    const auto results = use_copies(route, op, changes);
    for (auto &[key, tensor] : op.tensors)
        tensor = tensor.reshaped(reshape(key, tensor.layout.dims), {});
    route.add(std::move(op));
    for (const auto &[result, given] : results) copy(route, result, given);
}

void add_in_f32(Route &route, Operation op) {
    std::map<int, memory::desc> changes;
    for (const auto &[key, tensor] : op.tensors) {
        const bool is_condition = op.kind == dnnl_binary && key == DNNL_ARG_SRC_2;
        const bool is_data = key <= DNNL_ARG_DIFF_SHIFT || key >= DNNL_ARG_MULTIPLE_SRC;
        if (is_data && !is_condition && key != DNNL_ARG_WORKSPACE && tensor.layout.type != dnnl_f32)
            changes.emplace(key, in_type(tensor.layout, dnnl_f32));
    }
    add_on_copies(route, std::move(op), changes);
}

memory::desc in_type(const Layout &layout, dnnl_data_type_t type) {
    Layout other = layout;
    other.type = type;
    return layout.is_known_strided() ? guards::without_gaps(other) : guards::row_major(other);
}

void fill_with_zeros(Route &route, const Tensor &target) {
    const Layout &layout = target.layout;
    const bool is_solid = layout.is_known_strided() && !layout.is_irregular();
    const Tensor zeros = is_solid ? target : route.temporary(in_type(layout, dnnl_f32));
    route.add_code([zeros](const Frame &frame) {
        std::memset(frame.address(zeros), 0, zeros.layout.parts[0].reach);
    });
    if (!is_solid) copy(route, zeros, target);
}

void fill_with_zeros(const stream &queue, const memory &target) {
    Route route(queue.get_engine());
    fill_with_zeros(route, Tensor::argument(DNNL_ARG_DST, target.get_desc()));
    const dnnl_exec_arg_t argument{DNNL_ARG_DST, target.get()};
    route.run(queue, {1, &argument}, scratchpad_for(route).get_data_handle());
}

}  // namespace dnnl::routes

void dnnl::_native::copy_without_reorder(const memory &source, const memory &target) {
    using routes::Tensor;
    const engine owner = source.get_engine();
    routes::Route route(owner);
    copy(route, Tensor::argument(DNNL_ARG_SRC, source.get_desc()),
         Tensor::argument(DNNL_ARG_DST, target.get_desc()));
    const dnnl_exec_arg_t arguments[] = {{DNNL_ARG_SRC, source.get()},
                                         {DNNL_ARG_DST, target.get()}};
    route.run(stream(owner), {2, arguments}, scratchpad_for(route).get_data_handle());
}
