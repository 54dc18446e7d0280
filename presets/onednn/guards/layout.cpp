#include "layout.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <oneapi/dnnl/dnnl.hpp>
#include <oneapi/dnnl/dnnl_debug.h>

#include "../native/release.hpp"

namespace dnnl::guards {
namespace {

// Sizes stop at the largest value instead of wrapping round to one that a buffer could meet.
std::size_t times(std::size_t left, std::size_t right) {
    std::size_t product;
    return __builtin_mul_overflow(left, right, &product) ? SIZE_MAX : product;
}

std::size_t plus(std::size_t left, std::size_t right) {
    std::size_t sum;
    return __builtin_add_overflow(left, right, &sum) ? SIZE_MAX : sum;
}

std::size_t bytes_of(std::size_t elements, dnnl_data_type_t type) {
    const int bits = bits_of(type);
    return bits < 8 ? elements / 2 + elements % 2 : times(elements, bits / 8);
}

bool has_runtime_value(const Dims &values) {
    return std::count(values.begin(), values.end(), DNNL_RUNTIME_DIM_VAL) != 0;
}

void read_strided(Layout &layout, const memory::desc &desc) {
    layout.format = Layout::Format::strided;
    layout.padded_dims = desc.get_padded_dims();
    layout.strides = desc.get_strides();
    layout.block_sizes = desc.get_inner_blks();
    layout.block_dims = desc.get_inner_idxs();
    layout.offset = desc.get_submemory_offset();
    layout.is_runtime |= has_runtime_value(layout.strides);
    if (layout.is_runtime || layout.is_empty()) return;

    Dims outer = layout.padded_dims;
    for (std::size_t index = 0; index < layout.block_sizes.size(); ++index) {
        outer.at(layout.block_dims[index]) /= layout.block_sizes[index];
        layout.block *= layout.block_sizes[index];
    }
    std::size_t end = plus(layout.offset, layout.block);
    std::size_t with_gaps = layout.block;
    for (std::size_t dim = 0; dim < outer.size(); ++dim) {
        if (outer[dim] > 1) layout.axes.push_back({outer[dim], layout.strides[dim]});
        end = plus(end, times(outer[dim] - 1, layout.strides[dim]));
        with_gaps = std::max(with_gaps, times(outer[dim], layout.strides[dim]));
    }
    std::sort(layout.axes.begin(), layout.axes.end(),
              [](auto left, auto right) { return left.stride > right.stride; });

    // No query tells of a trailer; only the size shows it.
    Layout::Part &part = layout.parts[0];
    layout.has_trailer = part.size > bytes_of(with_gaps, layout.type);
    part.reach =
        layout.has_trailer ? plus(part.size, layout.first_byte()) : bytes_of(end, layout.type);
}

// Early releases have sparse memory only as a build option, and COO came later than CSR.
template <class Desc>
auto read_sparse(Layout &layout, const Desc &desc, int) -> decltype(void(desc.get_nnz())) {
    using Encoding = decltype(desc.get_sparse_encoding());
    layout.nonzeros = desc.get_nnz();
    layout.parts.clear();
    for (int index = 0; index < desc.get_num_handles(); ++index) {
        const std::size_t size = desc.get_size(index);
        layout.parts.push_back({memory::convert_to_c(desc.get_data_type(index)), size, size});
    }
    const Encoding encoding = desc.get_sparse_encoding();
    if (encoding == Encoding::csr) layout.format = Layout::Format::csr;
#if ONEDNN_AT_LEAST(3, 7)
    if (encoding == Encoding::coo) {
        layout.format = Layout::Format::coo;
        for (std::size_t index = 2; index < layout.parts.size(); ++index)
            layout.parts[index].type = layout.parts[1].type;
    }
#endif
}

template <class Desc>
void read_sparse(Layout &, const Desc &, long) {}

}  // namespace

Layout::Layout(const_dnnl_memory_desc_t descriptor) : handle(descriptor) {
    parts.push_back({type, 0, 0});
    if (!handle) return;
    const memory::desc desc(const_cast<dnnl_memory_desc_t>(handle), /*weak=*/true);
    dims = desc.get_dims();
    if (dims.empty()) return;
    type = memory::convert_to_c(desc.get_data_type());
    is_runtime = has_runtime_value(dims);
    const std::size_t size = desc.get_size();
    parts[0] = {type, size, size};

    const auto kind = static_cast<dnnl_format_kind_t>(desc.get_format_kind());
    format = Format::opaque;
    if (kind == dnnl_blocked) read_strided(*this, desc);
    if (kind == dnnl_format_kind_any) format = Format::any;
    if (std::string_view(dnnl_fmt_kind2str(kind)) == "sparse") read_sparse(*this, desc, 0);
#if ONEDNN_AT_LEAST(3, 10)
    if (kind == dnnl_format_kind_host_scalar) format = Format::host_scalar;
#endif
}

dnnl_dim_t Layout::elements() const {
    std::size_t count = !dims.empty();
    for (const dnnl_dim_t size : dims) count = times(count, size);
    return std::min<std::size_t>(count, INT64_MAX);
}

bool Layout::is_packed() const { return bits_of(type) < 8; }

bool Layout::has_gaps() const {
    dnnl_dim_t inner = block;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
        if (axis->stride != inner) return true;
        inner *= axis->size;
    }
    return false;
}

bool Layout::is_dense() const {
    return format == Format::strided && !is_padded() && !has_gaps();
}

bool Layout::overlaps_itself() const {
    std::size_t inner = block;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
        if (axis->stride <= 0 || static_cast<std::size_t>(axis->stride) < inner) return true;
        inner = plus(inner, times(axis->size - 1, axis->stride));
    }
    return false;
}

std::size_t Layout::first_byte() const { return offset ? times(offset, bits_of(type)) / 8 : 0; }

Dims Layout::stepping_order() const {
    Dims order;
    for (std::size_t dim = 0; dim < strides.size(); ++dim)
        if (dims[dim] > 1) order.push_back(dim);
    std::stable_sort(order.begin(), order.end(), [&](dnnl_dim_t left, dnnl_dim_t right) {
        return strides[left] < strides[right];
    });
    return order;
}

bool same_layout(const Layout &left, const Layout &right) {
    // oneDNN's comparison passes over the stride of a dimension of size 1.
    if (dnnl_memory_desc_equal(left.handle, right.handle)) return true;
    return left.is_empty() && left.dims == right.dims && left.type == right.type;
}

int bits_of(dnnl_data_type_t type) {
    if (type == dnnl_data_type_undef) return 8;
    const std::string_view name = dnnl_dt2str(type);
    if (name == "s4" || name == "u4" || name.substr(0, 3) == "f4_") return 4;
    return 8 * dnnl_data_type_size(type);
}

std::string describe(const Dims &dims) {
    std::string text;
    for (const dnnl_dim_t value : dims) {
        if (!text.empty()) text += ", ";
        text += value == DNNL_RUNTIME_DIM_VAL ? "*" : std::to_string(value);
    }
    return "[" + text + "]";
}

std::string describe(const Layout &layout) {
    using Format = Layout::Format;
    if (layout.format == Format::none) return "an empty descriptor";
    const std::string type = dnnl_dt2str(layout.type);
    if (layout.format == Format::host_scalar) return "a host scalar of " + type;

    std::string text = type + " " + describe(layout.dims);
    if (layout.format == Format::any) return text + " in format any";
    if (layout.format == Format::opaque) return text + " in an opaque layout";
    if (layout.format != Format::strided) {
        text += layout.format == Format::csr ? " in CSR" : " in COO";
        return text + " with " + std::to_string(layout.nonzeros) + " entries";
    }
    text += " with strides " + describe(layout.strides);
    if (!layout.block_sizes.empty()) text += " in blocks ";
    for (std::size_t index = 0; index < layout.block_sizes.size(); ++index)
        text += std::to_string(layout.block_sizes[index]) + char('a' + layout.block_dims[index]);
    if (layout.offset != 0) text += " at offset " + std::to_string(layout.offset);
    return text;
}

}  // namespace dnnl::guards
