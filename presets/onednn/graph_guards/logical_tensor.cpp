#include "logical_tensor.hpp"

#include <mutex>
#include <tuple>

#include <oneapi/dnnl/dnnl_debug.h>

#include "../native/release.hpp"

namespace dnnl::graph_guards {
namespace {

using shape_guards::plus;
using shape_guards::times;

// A layout id is an index into the library's tables, which it uses untested.
using OpaqueLayout = std::tuple<std::size_t, dnnl_data_type_t, Dims>;
std::mutex layouts_mutex;
std::set<OpaqueLayout> &issued_layouts = *new std::set<OpaqueLayout>;  // outlives exit()

OpaqueLayout layout_of(const logical_tensor &lt) {
    return {lt.data.layout.layout_id, lt.data.data_type, dims_of(lt)};
}

bool is_opaque(const logical_tensor &lt) {
    return lt.data.layout_type == dnnl_graph_layout_type_opaque;
}

bool is_strided(const logical_tensor &lt) {
    return lt.data.layout_type == dnnl_graph_layout_type_strided;
}

bool is_unset(const logical_tensor &lt) { return lt.data.id == no_id && lt.data.ndims < 0; }

bool are_known(const Dims &values) {
    return std::all_of(values.begin(), values.end(), [](Dim value) { return value >= 0; });
}

dnnl_data_type_t storage_type(const logical_tensor &lt) {
    const bool is_boolean = lt.get_data_type() == logical_tensor::data_type::boolean;
    return is_boolean ? dnnl_u8 : lt.data.data_type;
}

// By the rule of memory descriptors, which a compile turns the tensor into.
bool overlaps_itself(const Dims &dims, const Dims &strides) {
    std::vector<std::pair<Dim, Dim>> axes;
    for (std::size_t dim = 0; dim < dims.size(); ++dim)
        if (dims[dim] > 1) axes.emplace_back(strides[dim], dims[dim]);
    std::sort(axes.begin(), axes.end());
    Dim inner = 1;
    for (const auto &[stride, size] : axes) {
        if (stride < inner) return true;
        inner = times(stride, size);
    }
    return false;
}

Dim elements_reached(const logical_tensor &lt) {
    Dim last = 0;
    for (int dim = 0; dim < lt.data.ndims; ++dim) {
        if (lt.data.dims[dim] == 0) return 0;
        last = plus(last, times(lt.data.dims[dim] - 1, lt.data.layout.strides[dim]));
    }
    return last + 1;
}

void expect_sized(std::string_view name, const logical_tensor &lt) {
    expect_usable(name, lt);
    const bool has_layout = is_opaque(lt) || has_known_strides(lt);
    if (!has_known_dims(lt) || !has_layout || lt.data.data_type == dnnl_data_type_undef)
        refuse(name, "a known type, shape and layout, as query_logical_tensor() gives",
               describe(lt));
}

}  // namespace

Dims dims_of(const logical_tensor &lt) {
    return Dims(lt.data.dims, lt.data.dims + std::max(lt.data.ndims, 0));
}

Dims strides_of(const logical_tensor &lt) {
    const int count = is_strided(lt) ? std::max(lt.data.ndims, 0) : 0;
    return Dims(lt.data.layout.strides, lt.data.layout.strides + count);
}

bool has_known_dims(const logical_tensor &lt) {
    return lt.data.ndims >= 0 && are_known(dims_of(lt));
}

bool has_known_strides(const logical_tensor &lt) {
    return is_strided(lt) && has_known_dims(lt) && are_known(strides_of(lt));
}

std::size_t place_of(std::size_t id, const LogicalTensors &list) {
    const auto has_id = [id](const logical_tensor &lt) { return lt.get_id() == id; };
    return std::find_if(list.begin(), list.end(), has_id) - list.begin();
}

logical_tensor dense(std::size_t id, logical_tensor::data_type type, const Dims &dims) {
    return {id, type, dims, logical_tensor::layout_type::strided};
}

logical_tensor row_major(const logical_tensor &lt, logical_tensor::property_type property) {
    const auto strided = logical_tensor::layout_type::strided;
    if (lt.data.ndims < 0)
        return {lt.get_id(), lt.get_data_type(), lt.data.ndims, strided, property};
    return {lt.get_id(), lt.get_data_type(), dims_of(lt), strided, property};
}

memory::desc desc_of(const logical_tensor &lt) {
    const Dims dims = lt.data.ndims == 0 ? Dims{1} : dims_of(lt);
    return {dims, memory::data_type(storage_type(lt)), strides_of(lt)};
}

std::string describe(const logical_tensor &lt) {
    if (is_unset(lt)) return "a default-constructed logical_tensor";
    const std::string shape = lt.data.ndims < 0 ? "of unknown rank" : text(dims_of(lt));
    std::string layout = "with no layout yet";
    if (is_strided(lt)) layout = text("with strides ", strides_of(lt));
    if (is_opaque(lt)) layout = text("in opaque layout ", lt.data.layout.layout_id);
    const bool is_boolean = storage_type(lt) != lt.data.data_type;
    const char *type = is_boolean ? "boolean" : dnnl_dt2str(lt.data.data_type);
    return text("tensor ", lt.data.id, " (", type, " ", shape, " ", layout, ")");
}

bool same_layout(const logical_tensor &left, const logical_tensor &right) {
    const auto &one = left.data, &other = right.data;
    if (one.data_type != other.data_type || one.ndims != other.ndims) return false;
    if (!std::equal(one.dims, one.dims + std::max(one.ndims, 0), other.dims)) return false;
    if (!is_strided(left) || !is_strided(right)) {
        logical_tensor renamed = right;
        renamed.data.id = one.id;
        renamed.data.property = one.property;
        return left.is_equal(renamed);
    }
    for (int dim = 0; dim < one.ndims; ++dim)
        if (one.dims[dim] > 1 && one.layout.strides[dim] != other.layout.strides[dim])
            return std::count(one.dims, one.dims + one.ndims, 0) != 0;
    return true;
}

std::size_t reach_of(const logical_tensor &lt) {
    if (is_opaque(lt)) return lt.get_mem_size();
    const Dim count = elements_reached(lt);
    return is_packed(lt) ? (count + 1) / 2 : count * (guards::bits_of(storage_type(lt)) / 8);
}

bool has_gaps(const logical_tensor &lt) {
    return has_known_strides(lt) && elements_reached(lt) != elements(dims_of(lt));
}

bool is_packed(const logical_tensor &lt) { return guards::bits_of(storage_type(lt)) < 8; }

bool is_host_scalar([[maybe_unused]] const logical_tensor &lt) {
#if ONEDNN_AT_LEAST(3, 9)
    return lt.get_property_type() == logical_tensor::property_type::host_scalar;
#else
    return false;
#endif
}

void expect_usable(std::string_view name, const logical_tensor &lt) {
    if (is_unset(lt)) refuse(name, "a logical tensor with an id and a type", describe(lt));
    if (!is_opaque(lt)) return;
    const std::lock_guard lock(layouts_mutex);
    if (!issued_layouts.count(layout_of(lt)))
        refuse(name, "an opaque layout that a compiled partition gave for this shape",
               describe(lt));
}

void expect_complete(std::string_view name, const logical_tensor &lt) {
    expect_sized(name, lt);
    const Dims dims = dims_of(lt);
    if (is_strided(lt) && elements(dims) != 0 && overlaps_itself(dims, strides_of(lt)))
        refuse(name, "strides that do not overlap (to broadcast, use size 1)", describe(lt));
}

void allow_layout(const logical_tensor &lt) {
    if (!is_opaque(lt)) return;
    const std::lock_guard lock(layouts_mutex);
    issued_layouts.insert(layout_of(lt));
}

logical_tensor unset_logical_tensor() { return {no_id, logical_tensor::data_type::undef}; }

void check_stride_count(const Dims &dims, const Dims &strides) {
    expect_count("strides", strides.size(), dims.size(), "dimension");
}

void check_fields(const logical_tensor &self) {
    expect_within("ndims", self.data.ndims, DNNL_GRAPH_UNKNOWN_NDIMS, DNNL_MAX_NDIMS);
    const Dims dims = dims_of(self), strides = strides_of(self);
    const auto expect_sizes = [&](const char *name, const Dims &values, Dim span) {
        for (const Dim value : values)
            if (value < 0 && value != DNNL_GRAPH_UNKNOWN_DIM)
                refuse(name, "0 or more, or DNNL_GRAPH_UNKNOWN_DIM", values);
        shape_guards::expect_addressable(name, values, span, storage_type(self));
    };
    expect_sizes("adims", dims, shape_guards::span_of(dims));
    expect_sizes("strides", strides, shape_guards::span_of(dims, strides));
}

void check_set(const logical_tensor &self) {
    if (is_unset(self)) expect_usable("self", self);
}

void check_sized(const logical_tensor &self) { expect_sized("self", self); }

void check_comparable(const logical_tensor &self, const logical_tensor &other) {
    // Only a comparison across kinds of layout looks the opaque one up.
    if (is_opaque(self) && is_opaque(other)) return;
    expect_usable("self", self);
    expect_usable("lt", other);
}

}  // namespace dnnl::graph_guards
