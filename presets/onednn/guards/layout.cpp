#include "layout.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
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

#if ONEDNN_AT_LEAST(3, 0)
template <class T> T queried(DescHandle handle, dnnl_query_t what) {
    T result{};
    error::wrap_c_api(dnnl_memory_desc_query(handle, what, &result), "could not read a descriptor");
    return result;
}

void read_fields(Layout &layout) {
    const DescHandle handle = layout.handle;
    const auto read = [&](Dims &values, dnnl_query_t what, int count) {
        const dnnl_dim_t *first = *queried<const dnnl_dims_t *>(handle, what);
        values.assign(first, first + count);
    };
    const int rank = queried<int>(handle, dnnl_query_ndims_s32);
    if (rank == 0) return;
    read(layout.dims, dnnl_query_dims, rank);
    layout.type = queried<dnnl_data_type_t>(handle, dnnl_query_data_type);
    layout.kind = queried<dnnl_format_kind_t>(handle, dnnl_query_format_kind);
    if (layout.kind != dnnl_blocked) return;
    read(layout.padded_dims, dnnl_query_padded_dims, rank);
    read(layout.strides, dnnl_query_strides, rank);
    layout.offset = queried<dnnl_dim_t>(handle, dnnl_query_submemory_offset_s64);
    if (const int blocks = queried<int>(handle, dnnl_query_inner_nblks_s32)) {
        read(layout.block_sizes, dnnl_query_inner_blks, blocks);
        read(layout.block_dims, dnnl_query_inner_idxs, blocks);
    }
}
#else
void read_fields(Layout &layout) {
    const dnnl_memory_desc_t &md = *layout.handle;
    if (md.ndims == 0) return;
    layout.dims.assign(md.dims, md.dims + md.ndims);
    layout.type = md.data_type;
    layout.kind = md.format_kind;
    if (layout.kind != dnnl_blocked) return;
    const dnnl_blocking_desc_t &blocking = md.format_desc.blocking;
    layout.padded_dims.assign(md.padded_dims, md.padded_dims + md.ndims);
    layout.strides.assign(blocking.strides, blocking.strides + md.ndims);
    layout.offset = md.offset0;
    layout.block_sizes.assign(blocking.inner_blks, blocking.inner_blks + blocking.inner_nblks);
    layout.block_dims.assign(blocking.inner_idxs, blocking.inner_idxs + blocking.inner_nblks);
}
#endif

void measure_strided(Layout &layout) {
    layout.format = Layout::Format::strided;
    layout.is_runtime |= has_runtime_value(layout.strides);
    if (layout.is_runtime || layout.is_empty()) return;

    dnnl_dims_t outer;
    std::copy(layout.padded_dims.begin(), layout.padded_dims.end(), outer);
    layout.axes.reserve(layout.dims.size());
    for (std::size_t index = 0; index < layout.block_sizes.size(); ++index) {
        outer[layout.block_dims[index]] /= layout.block_sizes[index];
        layout.block *= layout.block_sizes[index];
    }
    std::size_t end = plus(layout.offset, layout.block);
    std::size_t with_gaps = layout.block;
    for (std::size_t dim = 0; dim < layout.dims.size(); ++dim) {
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

template <class Desc> void read_sparse(Layout &, const Desc &, long) {}

}  // namespace

Layout::Layout(DescHandle descriptor) : handle(descriptor) {
    parts.push_back({type, 0, 0});
    if (!handle) return;
    read_fields(*this);
    if (dims.empty()) return;
    is_runtime = has_runtime_value(dims);
    const std::size_t size = dnnl_memory_desc_get_size(handle);
    parts[0] = {type, size, size};

    format = Format::opaque;
    if (kind == dnnl_blocked) measure_strided(*this);
    if (kind == dnnl_format_kind_any) format = Format::any;
#if ONEDNN_AT_LEAST(3, 0)
    if (format == Format::opaque && std::string_view(dnnl_fmt_kind2str(kind)) == "sparse")
        read_sparse(*this, memory::desc(const_cast<dnnl_memory_desc_t>(handle), /*weak=*/true), 0);
#endif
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

bool Layout::is_dense() const { return format == Format::strided && !is_padded() && !has_gaps(); }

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
    const std::string_view name = name_of(type);
    if (type == dnnl_data_type_undef || name == "boolean") return 8;
    if (name == "s4" || name == "u4" || name.substr(0, 3) == "f4_") return 4;
    return 8 * dnnl_data_type_size(type);
}

const char *name_of(dnnl_data_type_t type) {
#if ONEDNN_AT_LEAST(3, 2)
    if (type == dnnl_boolean) return "boolean";  // only the graph API has it
#endif
    return dnnl_dt2str(type);
}

std::string tag_of(const Layout &layout) {
    Dims counts = layout.padded_dims, axes(layout.strides.size());
    std::string letters = "abcdefghijkl", outer, inner;
    for (std::size_t index = 0; index < layout.block_sizes.size(); ++index) {
        const dnnl_dim_t axis = layout.block_dims[index];
        counts[axis] /= layout.block_sizes[index];
        letters[axis] = char('A' + axis);
        inner += std::to_string(layout.block_sizes[index]) + char('a' + axis);
    }
    // Equal strides mean an axis of one step, which may stand anywhere.
    std::iota(axes.begin(), axes.end(), 0);
    std::stable_sort(axes.begin(), axes.end(), [&](dnnl_dim_t left, dnnl_dim_t right) {
        return std::pair(layout.strides[left], counts[left])
               > std::pair(layout.strides[right], counts[right]);
    });
    for (const dnnl_dim_t axis : axes) outer += letters[axis];
    return outer + inner;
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
