// Questions about a logical tensor.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

#include "notes.hpp"

namespace dnnl::graph_guards {

constexpr std::size_t no_id = SIZE_MAX;  // as in oneDNN

// Unlike the getters, these do not throw: an unknown rank gives an empty list.
Dims dims_of(const logical_tensor &lt);
Dims strides_of(const logical_tensor &lt);

bool has_known_dims(const logical_tensor &lt);
bool has_known_strides(const logical_tensor &lt);

// Of the first with this id, or the list's size if there is none.
std::size_t place_of(std::size_t id, const LogicalTensors &list);

logical_tensor dense(std::size_t id, logical_tensor::data_type type, const Dims &dims);

// With the same id, type and dimensions, as far as those are known.
logical_tensor row_major(const logical_tensor &lt, logical_tensor::property_type property);

// Of a strided tensor whose dimensions and strides are known. A scalar gets one dimension.
memory::desc desc_of(const logical_tensor &lt);

// As in `tensor 3 (f32 [2, 3] with strides [3, 1])`.
std::string describe(const logical_tensor &lt);

// Whether a buffer laid out as one can be read as the other.
bool same_layout(const logical_tensor &left, const logical_tensor &right);

// The bytes from the first element to the end of the last. Needs `expect_complete`.
std::size_t reach_of(const logical_tensor &lt);
bool has_gaps(const logical_tensor &lt);
bool is_packed(const logical_tensor &lt);  // two elements to a byte
bool is_host_scalar(const logical_tensor &lt);

// Refuses a default-constructed tensor, and an opaque layout that oneDNN did not hand out.
void expect_usable(std::string_view name, const logical_tensor &lt);

// Also refuses anything unknown, and strides that give two elements one place.
void expect_complete(std::string_view name, const logical_tensor &lt);

// Call it on what a compile returns.
void allow_layout(const logical_tensor &lt);

}  // namespace dnnl::graph_guards
