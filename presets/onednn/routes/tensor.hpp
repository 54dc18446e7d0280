// Where a step of a route finds one of its arguments, and how that is laid out.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

#include "../guards/attributes.hpp"
#include "../guards/dense.hpp"

namespace dnnl::routes {

using guards::Dims;
using guards::dims_of_table;
using guards::in_order;
using guards::Layout;

struct Tensor {
    static constexpr int temporary = 0;

    // The memory that the caller passes under this key.
    static Tensor argument(int key, const memory::desc &md) {
        return {md, Layout(md.get(/*allow_empty=*/true)), key, 0, true};
    }

    // The same bytes from `shift` on, in another layout.
    Tensor viewed(const memory::desc &other, std::size_t shift = 0) const {
        return {other, Layout(other.get()), key, offset + shift, false};
    }

    // The same elements of a plain layout, with other dimensions.
    Tensor reshaped(const Dims &dims, const Dims &strides) const {
        return viewed({dims, md.get_data_type(), strides}, layout.first_byte());
    }

    memory::desc md;
    Layout layout;
    int key;             // of the caller's argument that has the bytes, or `temporary`
    std::size_t offset;  // in bytes, into that argument or into the route's scratchpad
    bool is_whole;       // the caller's memory itself, which may be sparse or a host scalar
};

}  // namespace dnnl::routes
