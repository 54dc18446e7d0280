#include "unfusing.hpp"

#include "../native/release.hpp"
#include "copies.hpp"
#include "elementwise.hpp"
#include "trailers.hpp"

namespace dnnl::routes {
namespace {

constexpr auto f32 = memory::data_type::f32;

Tensor flat_values(Route &route, const Table &table, dnnl_dim_t count) {
    const memory::desc md({count}, memory::data_type(table.values.type), memory::format_tag::a);
    if (!table.values.is_host_scalar) return table.data.viewed(md);
    const Tensor held = route.temporary(md);
#if ONEDNN_AT_LEAST(3, 10)
    route.add_code([held, scalar = table.data](const Frame &frame) {
        dnnl_memory_get_host_scalar_value(frame.open(scalar).get(), frame.address(held));
    });
#endif
    return held;
}

// Repeats each value along `dim` for all the indexes of its group.
Tensor ungrouped(Route &route, const Tensor &values, std::size_t dim, dnnl_dim_t group,
                 dnnl_dim_t size) {
    Dims dims = values.layout.dims;
    dims.insert(dims.begin() + dim + 1, 1);
    const Tensor split = values.reshaped(dims, {});
    dims[dim + 1] = group;
    const Tensor repeated = expanded(route, split, dims);
    Dims strides = repeated.layout.strides;
    strides.erase(strides.begin() + dim);
    dims.erase(dims.begin() + dim);
    dims[dim] = size;
    return repeated.reshaped(dims, strides);
}

// A post-op for each of these tables that the operation has.
std::vector<PostOp> take_tables(Route &route, Operation &op,
                                std::initializer_list<std::pair<int, dnnl_alg_kind_t>> steps) {
    std::vector<PostOp> chain;
    for (const auto &[key, how] : steps)
        if (op.has(key)) chain.push_back(PostOp::binary(how, take_table(route, op, key)));
    return chain;
}

// Both need the destination in its own type.
void require_no_final_rounding(const Operation &op) {
    const guards::Values *scales = op.scales_of(DNNL_ARG_DST);
    if (scales && scales->is_output) throw NoImplementation();
#ifdef DNNL_ARG_ATTR_ROUNDING_SEED
    if (op.has(DNNL_ARG_ATTR_ROUNDING_SEED)) throw NoImplementation();
#endif
}

// These apply the source's scale last, and may take it only along with an 8-bit type.
bool scales_result(const Operation &op) {
    return op.kind != dnnl_binary && !op.has(DNNL_ARG_WEIGHTS);
}

bool reads_destination(const Operation &op) {
    // Only these may share their destination with an operand.
    return op.has_post_op(dnnl_sum) || op.kind == dnnl_eltwise || op.kind == dnnl_binary;
}

// Not every kernel turns its own type into f32.
void add_with_f32_result(Route &route, Operation op) {
    const bool was_fast = !op.is_reference();
    const bool is_described = op.describe();
    if (is_described && (!op.is_reference() || !was_fast)) return route.add_described(op);
    if (op.has(DNNL_ARG_WEIGHTS)) {
        if (is_described && op.src().type != dnnl_f32) return route.add_described(op);
        dequantize(route, op, DNNL_ARG_SRC);
        dequantize(route, op, DNNL_ARG_WEIGHTS);
    }
    add_in_f32(route, op);
}

}  // namespace

void widen_table(Route &route, Operation &op, int key) {
    Table &table = op.tables.at(key);
    const Tensor flat = flat_values(route, table, op.count_of(table.values));
    table.values.type = key & DNNL_ARG_ATTR_SCALES ? dnnl_f32 : dnnl_s32;
    table.values.is_host_scalar = false;
    table.data = converted(route, flat, in_type(flat.layout, table.values.type));
}

Tensor take_table(Route &route, Operation &op, int key) {
    const Table table = op.tables.extract(key).mapped();
    const Dims &whole = op[table.values.source].dims, dims = dims_of_table(table.values, whole);
    const Tensor flat = flat_values(route, table, op.count_of(table.values));
    Tensor values = converted(route, flat, in_type(flat.layout, dnnl_f32)).reshaped(dims, {});
    const Dims &groups = table.values.groups;
    for (std::size_t dim = 0; dim < whole.size(); ++dim)
        if (dims[dim] != 1 && dims[dim] != whole[dim])
            values = ungrouped(route, values, dim, groups.end()[dim - whole.size()], whole[dim]);
    return values;
}

std::vector<PostOp> take_dequantization(Route &route, Operation &op, int key) {
    return take_tables(route, op,
                       {{DNNL_ARG_ATTR_ZERO_POINTS | key, dnnl_binary_sub},
                        {DNNL_ARG_ATTR_SCALES | key, dnnl_binary_mul}});
}

std::vector<PostOp> take_quantization(Route &route, Operation &op) {
    require_no_final_rounding(op);
    return take_tables(route, op,
                       {{DNNL_ARG_ATTR_SCALES | DNNL_ARG_DST, dnnl_binary_div},
                        {DNNL_ARG_ATTR_ZERO_POINTS | DNNL_ARG_DST, dnnl_binary_add}});
}

void dequantize(Route &route, Operation &op, int key) {
    Tensor &tensor = op.tensors.at(key);
    std::vector<PostOp> chain = take_dequantization(route, op, key);
    if (is_halved(tensor, route.engine))
        chain.insert(chain.begin(), PostOp::eltwise(dnnl_eltwise_linear, 2));
    if (tensor.layout.has_trailer) tensor = without_trailer(tensor);
#ifdef DNNL_ARG_ATTR_PRECOMPUTED_REDUCTIONS
    op.tables.erase(DNNL_ARG_ATTR_PRECOMPUTED_REDUCTIONS | DNNL_ARG_SRC);  // only a shortcut
#endif
    if (chain.empty() && tensor.layout.type == dnnl_f32) return;
    const Layout &layout = tensor.layout;
    const Tensor real = route.temporary(layout.is_plain() ? in_type(layout, dnnl_f32)
                                                          : memory::desc(layout.dims, f32, Dims()));
    apply_post_ops(route, tensor, chain, real);
    tensor = real;
}

void unfuse_post_ops(Route &route, Operation op) {
    if (op.is_runtime()) return route.add_at_each_run(op);
    const Tensor dst = op.tensors.at(DNNL_ARG_DST);
    const bool is_wide = dst.layout.type == dnnl_f32 && !dst.layout.is_irregular();
    const bool keeps_dst = is_wide && !reads_destination(op);

    // Those up to a depthwise convolution belong to it.
    const auto is_convolution = [](const PostOp &each) { return each.kind == dnnl_convolution; };
    const auto first =
        std::find_if(op.post_ops.rbegin(), op.post_ops.rend(), is_convolution).base();
    std::vector<PostOp> chain(first, op.post_ops.end());
    op.post_ops.erase(first, op.post_ops.end());
    if (scales_result(op) && op.scales_of(DNNL_ARG_SRC))
        chain.insert(chain.begin(), take_dequantization(route, op, DNNL_ARG_SRC).back());
    for (const PostOp &each : take_quantization(route, op)) chain.push_back(each);

    const Tensor result = keeps_dst ? dst : route.temporary(in_type(dst.layout, dnnl_f32));
    op.tensors.at(DNNL_ARG_DST) = result;
    add_with_f32_result(route, op);
    if (!chain.empty() || !keeps_dst) apply_post_ops(route, result, chain, dst);
}

void unfuse_reorder(Route &route, Operation op) {
    if (op.is_runtime()) return route.add_at_each_run(op);
    std::vector<PostOp> chain = take_dequantization(route, op, DNNL_ARG_SRC);
    chain.insert(chain.end(), op.post_ops.begin(), op.post_ops.end());
    for (const PostOp &each : take_quantization(route, op)) chain.push_back(each);
    apply_post_ops(route, op.tensors.at(DNNL_ARG_SRC), chain, op.tensors.at(DNNL_ARG_DST));
}

void add_dequantized(Route &route, Operation op) {
    if (op.is_runtime()) return route.add_at_each_run(op);
    dequantize(route, op, DNNL_ARG_SRC);
    dequantize(route, op, DNNL_ARG_WEIGHTS);
    if (op.has(DNNL_ARG_BIAS)) dequantize(route, op, DNNL_ARG_BIAS);
    op.kernel.clear();  // whichever it was, a fast one may take f32
    if (op.kind == dnnl_matmul) add_or_unfuse(route, op);
    else unfuse_post_ops(route, op);
}

void add_widened(Route &route, Operation op) {
    const bool has_filters = op.kind == dnnl_convolution || op.kind == dnnl_deconvolution
                             || op.kind == dnnl_inner_product;
    if (!has_filters || op.between_convolutions) throw NoImplementation();
    if (op.is_backward() && op.dst().type != dnnl_f32) return add_in_f32(route, op);
    if (op.is_backward() || op.src().type == dnnl_f32) throw NoImplementation();
    add_dequantized(route, op);
}

void add_or_unfuse(Route &route, Operation op) {
    Operation whole = op;
    if (whole.describe() && !whole.is_reference()) route.add_described(whole);
    else unfuse_post_ops(route, op);
}

}  // namespace dnnl::routes
