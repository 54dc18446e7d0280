#include "attributes.hpp"

#include "../native/release.hpp"

namespace dnnl::routes {
namespace {

using Type = memory::data_type;

constexpr int quantization_keys = DNNL_ARG_ATTR_SCALES | DNNL_ARG_ATTR_ZERO_POINTS;

PostOp read_post_op(const_dnnl_post_ops_t ops, int index) {
    PostOp op{dnnl_post_ops_get_kind(ops, index)};
    dnnl_data_type_t ignored;
    if (op.kind == dnnl_sum)
        dnnl_post_ops_get_params_sum(ops, index, &op.alpha, &op.zero_point, &op.type);
    else if (op.kind == dnnl_eltwise)
        dnnl_post_ops_get_params_eltwise(ops, index, &op.algorithm, &op.alpha, &op.beta);
    else if (op.kind == dnnl_binary)
        dnnl_post_ops_get_params_binary(ops, index, &op.algorithm, nullptr);
    else if (op.kind == dnnl_prelu) dnnl_post_ops_get_params_prelu(ops, index, &op.mask);
    else
        dnnl_post_ops_get_params_dw(ops, index, &ignored, &ignored, &ignored, &op.kernel,
                                    &op.stride, &op.padding);
    return op;
}

void append_binary(post_ops &ops, const PostOp &op) {
    const memory::desc &operand = op.operands.at(DNNL_ARG_SRC_1).md;
#if ONEDNN_AT_LEAST(3, 9)
    ops.append_binary(algorithm(op.algorithm), operand,
                      op.is_select() ? op.operands.at(DNNL_ARG_SRC_2).md : memory::desc());
#else
    ops.append_binary(algorithm(op.algorithm), operand);
#endif
}

void append(post_ops &ops, const PostOp &op, const Operation &owner) {
    const auto type_of = [&](int key) {
        return owner.has(key) ? Type(owner[key].type) : Type::undef;
    };
    if (op.kind == dnnl_sum) ops.append_sum(op.alpha, op.zero_point, Type(op.type));
    else if (op.kind == dnnl_eltwise)
        ops.append_eltwise(algorithm(op.algorithm), op.alpha, op.beta);
    else if (op.kind == dnnl_binary) append_binary(ops, op);
    else if (op.kind == dnnl_prelu) ops.append_prelu(op.mask);
    else
        ops.append_dw(type_of(DNNL_ARG_ATTR_POST_OP_DW | DNNL_ARG_WEIGHTS),
                      type_of(DNNL_ARG_ATTR_POST_OP_DW | DNNL_ARG_BIAS), type_of(DNNL_ARG_DST),
                      op.kernel, op.stride, op.padding);
}

void set_table(primitive_attr &attr, int key, const guards::Values &values) {
    const int arg = values.source, mask = values.mask, what = key & ~arg;
    [[maybe_unused]] const Type type = Type(values.type);
#if ONEDNN_AT_LEAST(3, 11)
    const auto mode = quantization_mode(values.mode);
    if (what == DNNL_ARG_ATTR_SCALES)
        attr.set_scales(arg, mask, values.groups, type, values.is_host_scalar, mode);
    if (what == DNNL_ARG_ATTR_ZERO_POINTS)
        attr.set_zero_points(arg, mask, values.groups, type, values.is_host_scalar);
    if (what == DNNL_ARG_ATTR_PRECOMPUTED_REDUCTIONS)
        attr.set_precomputed_reductions(arg, mask, values.groups, type);
#elif ONEDNN_AT_LEAST(3, 4)
    if (what == DNNL_ARG_ATTR_SCALES) attr.set_scales(arg, mask, values.groups, type);
    if (what == DNNL_ARG_ATTR_ZERO_POINTS) attr.set_zero_points(arg, mask, values.groups, type);
#else
    if (what == DNNL_ARG_ATTR_SCALES) attr.set_scales_mask(arg, mask);
    if (what == DNNL_ARG_ATTR_ZERO_POINTS) attr.set_zero_points_mask(arg, mask);
#endif
}

void copy_modes(const primitive_attr &from, primitive_attr &to) {
#if ONEDNN_AT_LEAST(3, 4)
    fpmath_mode mode;
    bool applies_to_integers;
    from.get_fpmath_mode(mode, applies_to_integers);
    to.set_fpmath_mode(mode, applies_to_integers);
    to.set_accumulation_mode(from.get_accumulation_mode());
    to.set_deterministic(from.get_deterministic());
#else
    to.set_fpmath_mode(from.get_fpmath_mode());
#endif
#if ONEDNN_AT_LEAST(3, 6)
    to.set_rounding_mode(DNNL_ARG_DST, from.get_rounding_mode(DNNL_ARG_DST));
#endif
}

#if ONEDNN_AT_LEAST(3, 6)
void copy_dropout(const primitive_attr &from, primitive_attr &to, const guards::Tables &tables) {
    const auto seed = tables.find(DNNL_ARG_ATTR_DROPOUT_SEED);
    if (seed == tables.end()) return;
    memory::desc mask;
    from.get_dropout(mask);
#if ONEDNN_AT_LEAST(3, 11)
    to.set_dropout(mask, Type(seed->second.type), tables.count(DNNL_ARG_ATTR_DROPOUT_OFFSET),
                   seed->second.is_host_scalar);
#else
    to.set_dropout(mask);
#endif
}
#endif

}  // namespace

std::vector<PostOp> read_post_ops(const primitive_attr &attr) {
    const_dnnl_post_ops_t ops;
    dnnl_primitive_attr_get_post_ops(attr.get(), &ops);
    std::vector<PostOp> found;
    for (int index = 0; index < dnnl_post_ops_len(ops); ++index)
        found.push_back(read_post_op(ops, index));
    return found;
}

primitive_attr without_tables_and_post_ops(const primitive_attr &attr,
                                           const guards::Tables &tables) {
    const auto quantizes = [](const auto &entry) { return entry.first & quantization_keys; };
    // In 3.2, setting fewer post-ops leaves the later ones in place.
    const bool has_post_ops = !read_post_ops(attr).empty();
    if (!has_post_ops && std::none_of(tables.begin(), tables.end(), quantizes)) return attr;
    primitive_attr rest;
    copy_modes(attr, rest);
#if ONEDNN_AT_LEAST(3, 6)
    copy_dropout(attr, rest, tables);
#endif
    return rest;
}

primitive_attr whole_attribute(const Operation &op) {
    primitive_attr attr = guards::with_user_scratchpad(op.attr);
    for (const auto &[key, table] : op.tables) set_table(attr, key, table.values);
    post_ops ops;
    for (const PostOp &each : op.post_ops) append(ops, each, op);
    attr.set_post_ops(ops);
    return attr;
}

}  // namespace dnnl::routes
