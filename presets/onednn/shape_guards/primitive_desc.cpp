// Making primitive descriptors. oneDNN names parameters alike in all of them, so most checks go
// by name and hold for a primitive that a later release adds.
#include <oneapi/dnnl/dnnl_debug.h>

#include "../workarounds/empty_dimensions.hpp"
#include "../native/release.hpp"
#include "call.hpp"
#include "checks.hpp"
#include "declines.hpp"
#include "expect.hpp"

namespace dnnl::shape_guards {
namespace {

using guards::Layout;

// Where the zero descriptor means "absent".
bool is_optional(std::string_view name) {
    for (const char *part : {"bias", "src_iter", "dst_iter", "peephole", "projection", "stat_"})
        if (contains(name, part)) return true;
    return false;
}

// The layout is read only for a message, as that takes longer than all the checks.
[[noreturn]] void refuse_tensor(std::string_view name, const char *wanted, const memory::desc &md) {
    refuse(name, wanted, describe(Layout(md.get())));
}

// On a CPU these types only store weights and scales. Other primitives take them, and crash.
void check_storage_type(const Call &call, std::string_view name, const memory::desc &desc) {
    const dnnl_data_type_t type = memory::convert_to_c(desc.get_data_type());
    if (guards::bits_of(type) > 8 || call.is("reorder")) return;
    if (guards::bits_of(type) < 8 && !call.is("matmul") && !contains(name, "weights"))
        refuse_tensor(name, "no 4-bit type, which is for weights, matmul and reorder", desc);
    if (dnnl_dt2str(type) == std::string_view("e8m0"))
        refuse_tensor(name, "no e8m0 data, which is for scales and reorder", desc);
}

void check_tensor(const Call &call, std::string_view name, const memory::desc &desc) {
    if (desc.is_zero()) {
        if (is_optional(name)) return;
        refuse_tensor(name, "a descriptor with dimensions", desc);
    }
    const auto kind = desc.get_format_kind();
    const bool is_dense = kind == memory::format_kind::blocked || kind == memory::format_kind::any;
    if (!is_dense && !call.is("reorder", "matmul") && !contains(name, "weights"))
        refuse_tensor(name, "a dense tensor", desc);
    // The other primitives refuse these themselves.
    if (call.is("reduction", "prelu") && Layout(desc.get()).is_runtime)
        refuse_tensor(name, "known dimensions and strides", desc);
    check_storage_type(call, name, desc);
}

template <class Visit> void for_each_tensor(const Call &call, const Visit &visit) {
    for (const NamedArgument &argument : call.arguments) {
        if (const auto *desc = argument.as<memory::desc>()) visit(argument.name, *desc);
        if (const auto *mem = argument.as<memory>()) visit(argument.name, mem->get_desc());
        if (const auto *list = argument.as<std::vector<memory::desc>>())
            for (std::size_t index = 0; index < list->size(); ++index)
                visit(text(argument.name, "[", index, "]"), (*list)[index]);
    }
}

void check_handles(const Call &call) {
    for (const NamedArgument &argument : call.arguments) {
        if (const auto *mem = argument.as<memory>(); mem && !*mem)
            refuse(argument.name, "a memory", "an empty handle");
        if (const auto *hint = argument.as<primitive_desc_base>(); hint && !*hint)
            refuse(argument.name, "a forward primitive descriptor", "an empty handle");
    }
    for_each_tensor(call, [](std::string_view name, const memory::desc &desc) {
        if (!desc) refuse(name, "a memory descriptor", "an empty handle");
    });
}

void check_tensors(const Call &call) {
    if (const auto *list = call.get<std::vector<memory::desc>>("srcs"); list && list->empty())
        refuse("srcs", "at least one descriptor", "none");
    for_each_tensor(call, [&](std::string_view name, const memory::desc &desc) {
        check_tensor(call, name, desc);
    });
}

std::size_t spatial_rank(const Call &call) {
    const Dims src = call.src(), dst = call.dst();
    if (src.size() < 3 || src.size() > 5) refuse(call.src_name(), "3, 4 or 5 dimensions", src);
    if (!dst.empty() && dst.size() != src.size())
        refuse("the destination", text(src.size(), " dimensions like ", call.src_name()), dst);
    return src.size() - 2;
}

// Only oneDNN's arithmetic is at stake: it tests the rest against the shapes.
void check_window_values(const Call &call) {
    for (const NamedArgument &argument : call.arguments)
        if (const Dims *values = argument.as<Dims>()) {
            const Dim low = argument.name == "kernel" ? 1 : INT32_MIN / 4;
            expect_within(argument.name, *values, low, INT32_MAX / 4);
        }
}

// Convolution, deconvolution and pooling.
void check_window(const Call &call) {
    const std::size_t rank = spatial_rank(call);
    for (const NamedArgument &argument : call.arguments)
        if (const Dims *values = argument.as<Dims>())
            expect_count(argument.name, values->size(), rank, "spatial dimension");
    check_window_values(call);
}

// Returns the destination's dimensions.
Dims check_resampling(const Call &call) {
    const std::size_t rank = spatial_rank(call);
    const Dims src = call.src();
    Dims scaled = src;
    if (const auto *factors = call.get<std::vector<float>>("factors")) {
        expect_count("factors", factors->size(), rank, "spatial dimension");
        for (std::size_t dim = 0; dim < rank; ++dim) {
            const double size = double(src[dim + 2]) * (*factors)[dim];
            if (!((*factors)[dim] > 0 && size < most_bytes))
                refuse("factors", "positive, finite values", (*factors)[dim]);
            scaled[dim + 2] = Dim(std::max(size, 0.0));
        }
        expect_addressable("factors", scaled, span_of(scaled), dnnl_f32);
    }
    const Dims dst = call.dst().empty() ? scaled : call.dst();
    if (elements(src) == 0 && elements(dst) > 0)
        refuse(call.src_name(), text("elements to resample to ", dst), src);
    return dst;
}

void check_concat(const Call &call, int axis) {
    const auto &sources = *call.get<std::vector<memory::desc>>("srcs");
    Dims joined = sources[0].get_dims();
    expect_within("concat_dimension", axis, 0, joined.size() - 1);
    joined[axis] = 0;
    for (const memory::desc &source : sources)
        if (source.get_ndims() > axis)
            joined[axis] = plus(joined[axis], std::max<Dim>(source.get_dims()[axis], 0));
    expect_addressable("srcs", joined, span_of(joined),
                       memory::convert_to_c(sources[0].get_data_type()));
}

// Shapes that oneDNN takes to be equal without comparing them.
void check_twins(const Call &call) {
    const auto expect = [&](const char *name, const Dims &wanted) {
        const auto *desc = call.get<memory::desc>(name);
        if (desc && !desc->is_zero()) expect_dims(name, desc->get_dims(), wanted);
    };
    const Dims src = call.src();
    if (call.is("softmax"))
        for (const char *name : {"dst_desc", "diff_dst_desc"}) expect(name, src);
    if (call.is("layer_normalization")) expect("stat_desc", Dims(src.begin(), src.end() - 1));
    if (call.is("prelu")) {
        const Dims weights = call.dims({"weight_desc"});
        bool fits = weights.size() == src.size();
        for (std::size_t dim = 0; fits && dim < src.size(); ++dim)
            fits = weights[dim] == 1 || weights[dim] == src[dim];
        if (!fits) refuse("weight_desc", text(src, ", or 1 in place of any"), weights);
        expect("diff_weights_desc", weights);
    }
}

// A backward pass copies layouts and its workspace from the hint, dimensions included.
void check_hint(const Call &call, const primitive_desc_base &hint) {
    if (call.is("convolution", "inner_product")) return;  // these never read it
    const Dims src = workarounds::with_zeros_restored(hint, hint.src_desc(0)).get_dims();
    const Dims dst = workarounds::with_zeros_restored(hint, hint.dst_desc(0)).get_dims();
    // In the others, the source fixes the destination, and oneDNN compares the two.
    const bool resizes =
        call.is("pooling", "resampling") || call.get<memory::desc>("dst_layer_desc");
    if (src != call.src() || (resizes && dst != call.dst()))
        refuse("hint_fwd_pd", text("a forward pass from ", call.src(), " to ", call.dst()),
               text("one from ", src, " to ", dst));
}

// What oneDNN would crash on, or read past, before it could decline.
void check_safe_to_ask(const Call &call) {
    check_handles(call);
    const Dims src = call.src();
    if (call.is("deconvolution", "pooling") && src.size() < 2) spatial_rank(call);
    for (const NamedArgument &argument : call.arguments)
        if (const Dims *values = argument.as<Dims>(); values && values->size() + 2 < src.size())
            expect_count(argument.name, values->size(), src.size() - 2, "spatial dimension");
    if (const auto *factors = call.get<std::vector<float>>("factors"))
        if (factors->size() + 2 < src.size())
            expect_count("factors", factors->size(), src.size() - 2, "spatial dimension");
    if (call.get<Dims>("strides") && !declines_window(call)) check_window_values(call);
    if (const int *axis = call.get<int>("concat_dimension"); axis && !declines_concat(call, *axis))
        check_concat(call, *axis);
}

}  // namespace

void check_before_asking(const char *path, NamedArguments arguments) {
    // Older releases test less for themselves, and what they survive is not known.
    const bool *allow_empty = find<bool>(arguments, "allow_empty");
    if (ONEDNN_AT_LEAST(3, 13) && allow_empty && *allow_empty)
        return check_safe_to_ask({std::string(".") + path, arguments});
    check_primitive_arguments(path, arguments);
}

void check_primitive_arguments(const char *path, NamedArguments arguments) {
    const Call call{std::string(".") + path, arguments};
    check_handles(call);
    check_tensors(call);
    if (call.get<Dims>("strides")) check_window(call);
    if (const int *axis = call.get<int>("concat_dimension")) check_concat(call, *axis);
    if (const Dim *size = call.get<Dim>("local_size"))
        expect_within("local_size", *size, 1, INT32_MAX);
    check_twins(call);
    const Dims dst = call.is("resampling") ? check_resampling(call) : call.dst();
    if (const auto *hint = call.get<primitive_desc_base>("hint_fwd_pd")) check_hint(call, *hint);
    if (!dst.empty()) check_post_ops_fit(*call.get<primitive_attr>("attr"), dst);
}

}  // namespace dnnl::shape_guards
