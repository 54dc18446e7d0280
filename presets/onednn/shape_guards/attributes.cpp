// Post-ops and quantization groups.
#include "../native/release.hpp"
#include "checks.hpp"
#include "expect.hpp"

namespace dnnl::shape_guards {
namespace {

constexpr int most_post_ops = 32;  // documented, but not tested for every kind

void expect_broadcast(int index, const char *name, const memory::desc &operand, const Dims &dst) {
    const Dims dims = operand.get_dims();
    bool fits = dims.size() == dst.size();
    for (std::size_t dim = 0; fits && dim < dims.size(); ++dim)
        fits = dims[dim] == 1 || dims[dim] == dst[dim] || dst[dim] == DNNL_RUNTIME_DIM_VAL;
    if (!fits)
        refuse(text("attr: ", name, " of post-op ", index),
               text("the destination's dimensions ", dst, ", or 1 in place of any"), dims);
}

bool is_select([[maybe_unused]] algorithm kind) {
#if ONEDNN_AT_LEAST(3, 7)
    return kind == algorithm::binary_select;
#else
    return false;
#endif
}

void check_binary_fits(const post_ops &ops, int index, const Dims &dst) {
    algorithm kind;
    memory::desc first, second;
    ops.get_params_binary(index, kind, first);
    expect_broadcast(index, "src1_desc", first, dst);
#if ONEDNN_AT_LEAST(3, 9)
    if (!is_select(kind)) return;
    ops.get_params_binary(index, kind, first, second);
    expect_broadcast(index, "src2_desc", second, dst);
#endif
}

// Later post-ops see the result of a fused depthwise convolution.
void shrink_by_depthwise(const post_ops &ops, int index, Dims &dst) {
    memory::data_type type;
    Dim kernel, stride, padding;
    ops.get_params_dw(index, type, type, type, kernel, stride, padding);
    for (std::size_t dim = 2; dim < dst.size(); ++dim) dst[dim] = (dst[dim] + stride - 1) / stride;
}

}  // namespace

#if ONEDNN_AT_LEAST(3, 9)
// Given no second operand, oneDNN leaves its descriptor uninitialised, and queries return that.
void append_binary(post_ops &ops, algorithm kind, const memory::desc &operand) {
    ops.append_binary(kind, operand, memory::desc());
}
#endif

void check_groups(const Dims &groups) {
    if (groups.size() > DNNL_MAX_NDIMS)
        refuse("groups", text("at most ", DNNL_MAX_NDIMS, " sizes"), groups);
    expect_within("groups", groups, 1, INT32_MAX);
}

void check_post_op_arguments(const post_ops &ops, NamedArguments arguments) {
    if (ops.len() >= most_post_ops)
        refuse("post_ops", text("at most ", most_post_ops, " entries"), "one more");

    const auto *kind = find<algorithm>(arguments, "aalgorithm");
    const bool selects = kind && is_select(*kind);
    const auto *first = find<memory::desc>(arguments, "src1_desc");
    const auto *second = find<memory::desc>(arguments, "src2_desc");
    if (first && selects && !second) refuse("src2_desc", "the condition of binary_select", "none");
    const auto expect_dense = [](const char *name, const memory::desc &desc) {
        using Format = guards::Layout::Format;
        const guards::Layout layout(desc.get());
        const bool is_dense = layout.format == Format::strided || layout.format == Format::any;
        if (!is_dense || layout.is_runtime)
            refuse(name, "a dense tensor with known dimensions", describe(layout));
    };
    if (first) expect_dense("src1_desc", *first);
    if (second && selects) expect_dense("src2_desc", *second);

    if (const int *mask = find<int>(arguments, "mask")) expect_within("mask", *mask, 0, INT32_MAX);
    if (const Dim *kernel = find<Dim>(arguments, "kernel_size")) {
        expect_within("kernel_size", *kernel, 1, largest_window);
        expect_within("stride_size", *find<Dim>(arguments, "stride_size"), 1, largest_window);
        expect_within("padding_l_size", *find<Dim>(arguments, "padding_l_size"), 0, *kernel - 1);
    }
}

void check_post_ops_fit(const primitive_attr &attr, Dims dst) {
    const_dnnl_post_ops_t handle;  // borrowed, as get_post_ops() would copy them
    error::wrap_c_api(dnnl_primitive_attr_get_post_ops(attr.get(), &handle), "no post-ops");
    const post_ops ops(const_cast<dnnl_post_ops_t>(handle), /*weak=*/true);
    for (int index = 0; index < ops.len(); ++index) {
        if (ops.kind(index) == primitive::kind::binary) check_binary_fits(ops, index, dst);
        if (ops.kind(index) == primitive::kind::convolution) shrink_by_depthwise(ops, index, dst);
    }
}

}  // namespace dnnl::shape_guards
