#include "operation.hpp"

#include "attributes.hpp"

namespace dnnl::routes {
namespace {

template <class T> void read(const_dnnl_primitive_desc_t pd, dnnl_query_t what, T &field) {
    dnnl_primitive_desc_query(pd, what, 0, &field);  // which leaves it if the kind has none
}

void read(const_dnnl_primitive_desc_t pd, dnnl_query_t what, Dims &field, std::size_t count) {
    const dnnl_dims_t *values = nullptr;
    read(pd, what, values);
    if (values) field.assign(*values, *values + count);
}

void read_parameters(const_dnnl_primitive_desc_t pd, Operation &op) {
    read(pd, dnnl_query_prop_kind, op.prop_kind);
    read(pd, op.kind == dnnl_rnn ? dnnl_query_cell_kind : dnnl_query_alg_kind, op.algorithm);
    read(pd, dnnl_query_alpha_f32, op.alpha);
    read(pd, dnnl_query_beta_f32, op.beta);
    read(pd, dnnl_query_epsilon_f32, op.epsilon);
    read(pd, dnnl_query_k_f32, op.k);
    read(pd, dnnl_query_p_f32, op.p);
    read(pd, dnnl_query_axis_s32, op.axis);
    read(pd, op.kind == dnnl_lrn ? dnnl_query_local_size_s64 : dnnl_query_group_size_s64, op.size);
    read(pd, dnnl_query_flags, op.flags);
    read(pd, dnnl_query_activation_kind, op.activation);
    read(pd, dnnl_query_direction, op.direction);
    if (op.kind == dnnl_convolution || op.kind == dnnl_deconvolution || op.kind == dnnl_pooling) {
        const std::size_t count = op.src().dims.size() - 2;
        read(pd, dnnl_query_strides, op.strides, count);
        read(pd, dnnl_query_dilations, op.dilations, count);
        read(pd, dnnl_query_padding_l, op.padding_l, count);
        read(pd, dnnl_query_padding_r, op.padding_r, count);
        read(pd, dnnl_query_kernel, op.window, count);
    }
}

dnnl::engine engine_of(const_dnnl_primitive_desc_t pd) {
    dnnl_engine_t handle = nullptr;
    read(pd, dnnl_query_engine, handle);
    return dnnl::engine(handle, /*weak=*/true);
}

memory::desc borrowed(const_dnnl_memory_desc_t handle) {
    return memory::desc(const_cast<dnnl_memory_desc_t>(handle), /*weak=*/true);
}

}  // namespace

Operation::Operation(dnnl_primitive_kind_t kind, const dnnl::engine &engine,
                     std::map<int, Tensor> tensors)
    : kind(kind), engine(engine), tensors(std::move(tensors)) {}

Operation::Operation(const_dnnl_primitive_desc_t handle, const guards::Signature &signature,
                     const guards::Origin &origin)
    : Operation(signature.kind, engine_of(handle), {}) {
    using Kind = guards::Slot::Kind;
    pd.reset(const_cast<dnnl_primitive_desc_t>(handle), /*weak=*/true);
    kernel = pd.impl_info_str();
    const primitive_attr whole = pd.get_primitive_attr();
    post_ops = read_post_ops(whole);
    attr = without_tables_and_post_ops(whole, origin.tables);
    for (const guards::Slot &slot : signature.slots) {
        if (slot.kind == Kind::tolerated || slot.key == DNNL_ARG_SCRATCHPAD) continue;
        const Tensor tensor{borrowed(slot.expected.handle), slot.expected, slot.key, 0, true};
        const int base = DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE;
        if (slot.key >= base)
            post_ops[slot.key / base - 1].operands.emplace(slot.key % base, tensor);
        else if (slot.kind == Kind::values) tables.emplace(slot.key, Table{slot.values, tensor});
        else tensors.emplace(slot.key, tensor);
    }
    read_parameters(handle, *this);
    scales = origin.sum_scales;
    if (kind == dnnl_concat) axis = origin.concat_axis;
    if (has_post_op(dnnl_convolution)) {
        const int key = DNNL_ARG_ATTR_POST_OP_DW | DNNL_ARG_SRC;
        between_convolutions = pd.query_md(query::exec_arg_md, key);
    }
}

bool Operation::is_runtime() const {
    return std::any_of(tensors.begin(), tensors.end(),
                       [](const auto &entry) { return entry.second.layout.is_runtime; });
}

dnnl_dim_t Operation::count_of(const guards::Values &table) const {
    Layout layout;
    layout.dims = dims_of_table(table, (*this)[table.source].dims);
    return layout.elements();
}

bool Operation::writes(int key) const {
    const auto is_among = [&](int first, int last) { return key >= first && key <= last; };
    if (key == DNNL_ARG_WORKSPACE) return !is_backward() || kind == dnnl_rnn;
    if (key == DNNL_ARG_MEAN || key == DNNL_ARG_VARIANCE)
        return !is_backward() && !(flags & dnnl_use_global_stats);
    if (is_among(DNNL_ARG_DST_0, DNNL_ARG_DST_2)) return !is_backward();
#ifdef DNNL_ARG_ATTR_DROPOUT_MASK
    if (key == DNNL_ARG_ATTR_DROPOUT_MASK) return true;
#endif
    return is_among(DNNL_ARG_DIFF_SRC_0, DNNL_ARG_DIFF_SRC_3)
           || is_among(DNNL_ARG_DIFF_WEIGHTS_0, DNNL_ARG_DIFF_SHIFT);
}

bool Operation::accumulates_into(int key) const {
    if (kind == dnnl_rnn && is_backward())
        return key == DNNL_ARG_WORKSPACE || key >= DNNL_ARG_DIFF_WEIGHTS_0;
    return key == DNNL_ARG_DST && has_post_op(dnnl_sum);
}

bool Operation::has_post_op(dnnl_primitive_kind_t post_op_kind) const {
    return std::any_of(post_ops.begin(), post_ops.end(),
                       [&](const PostOp &each) { return each.kind == post_op_kind; });
}

std::vector<Layout> Operation::operands() const {
    std::vector<Layout> found;
    for (const PostOp &each : post_ops) {
        if (each.kind == dnnl_prelu) {
            found.emplace_back().dims = dims_of_table({dnnl_f32, 0, each.mask}, dst().dims);
        } else {
            for (const auto &[key, operand] : each.operands) found.push_back(operand.layout);
        }
    }
    return found;
}

std::map<int, Tensor> Operation::arguments() const {
    std::map<int, Tensor> all;
    for_each_tensor([&](int key, const Tensor &tensor) { all.emplace(key, tensor); });
    for (const auto &[key, table] : tables) all.emplace(key, table.data);
    return all;
}

Tensor slopes_of(const PostOp &prelu, const Dims &result_dims) {
    Layout slopes;
    slopes.type = dnnl_f32;
    slopes.dims = dims_of_table({dnnl_f32, 0, prelu.mask}, result_dims);
    const bool has_pixels = result_dims.size() > 2;
    return prelu.operands.at(DNNL_ARG_WEIGHTS)
        .viewed(has_pixels ? guards::channels_last(slopes) : guards::row_major(slopes));
}

}  // namespace dnnl::routes
