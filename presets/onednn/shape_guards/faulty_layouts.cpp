// Types and layouts that a primitive accepts and then crashes on or misreads, where no other kernel
// can be put in its place. Offsets, gaps and mixed layouts get a stand-in (guards/stand_ins.hpp).
#include <oneapi/dnnl/dnnl_debug.h>

#include "call.hpp"
#include "expect.hpp"

namespace dnnl::shape_guards {
namespace {

using guards::Layout;

// Most primitives take an empty tensor and do nothing.
bool divides_by_size(const Call &call, const Layout &layout) {
    if (call.is("shuffle")) return !layout.block_sizes.empty();
    return call.get<memory::desc>("src_layer_desc") && layout.type != dnnl_f32;
}

// An RNN takes the distance between rows from the batch's stride, even for a batch of one.
bool has_short_rows(const Call &call, std::string_view name, const Layout &layout) {
    if (!call.get<memory::desc>("src_layer_desc") || contains(name, "weights") ||
        contains(name, "bias"))
        return false;
    if (!layout.is_plain() || layout.is_runtime || layout.is_empty()) return false;
    return *std::min_element(layout.strides.begin(),
                             layout.strides.end() - (layout.dims.size() > 1)) < layout.dims.back();
}

// An image of one pixel passes for channels-last, and then its last stride for the channel count.
void check_resampled_pixel(const Call &call) {
    const Layout src(call.get<memory::desc>("src_desc")->get());
    if (!src.is_plain() || src.is_runtime || src.dims.size() < 3 || src.is_empty()) return;
    if (src.elements() != src.dims[0] * src.dims[1] || src.strides.back() == src.dims[1]) return;
    const auto *dst = call.get<memory::desc>("dst_desc");
    const Dims strides = dst ? dst->get_strides() : Dims();
    if (strides.size() < 2 || strides[1] == 1)
        refuse("src_desc", "a channels-last tag for an image of one pixel (the bytes are the same)",
               describe(src));
}

}  // namespace

void check_layout(const Call &call, std::string_view name, const Layout &layout) {
    const auto refuse_as = [&](const char *expected) {
        refuse(name, text(expected, ", which oneDNN gets wrong here (reorder it first)"),
               describe(layout));
    };
    const bool is_packed = guards::bits_of(layout.type) < 8;
    if (is_packed && !call.is("reorder", "matmul") && !contains(name, "weights"))
        refuse_as("no 4-bit type");
    if (dnnl_dt2str(layout.type) == std::string_view("e8m0") && !call.is("reorder"))
        refuse_as("no e8m0 data");
    if (layout.is_empty() && divides_by_size(call, layout)) refuse_as("no dimension of size 0");
    if (has_short_rows(call, name, layout)) refuse_as("no stride shorter than the last dimension");
    // Its code cannot be generated, and after such a failure other kernels of the thread are null.
    if (call.is("softmax") && guards::bits_of(layout.type) == 8 && layout.block > 1 &&
        layout.padded_dims != layout.dims)
        refuse_as("no padded blocks of an 8-bit type");
    const bool is_converted_sum = call.is(".sum.") && name == "dst" && layout.type != dnnl_f32;
    if (layout.offset != 0 && (is_packed || is_converted_sum)) refuse_as("no submemory offset");
}

void check_layouts_agree(const Call &call) {
    if (call.is("resampling_forward")) check_resampled_pixel(call);
}

}  // namespace dnnl::shape_guards
