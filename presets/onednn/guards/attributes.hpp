// The attributes that add arguments to a primitive. oneDNN has no getter for most of them, so the
// guards write them down as they are set.
#pragma once

#include <map>

#include "layout.hpp"

namespace dnnl::guards {

// An argument that is a table of values: one for each index along the masked dimensions of
// another argument.
struct Values {
    dnnl_data_type_t type;
    int source = 0;  // the argument whose dimensions the mask picks from
    int mask = 0;
    Dims groups = {};  // of the last dimensions: so many indexes share a value
    bool is_host_scalar = false;
    bool is_output = false;
    int mode = 1;  // a quantization_mode; this one is static_sazp
    bool is_channels_last = false;
};

// The dimensions of a table, in the rank of the tensor that it belongs to.
Dims dims_of_table(const Values &values, Dims tensor_dims);

// The `state` of an attribute's box: the tables that it asks for, by argument.
using Tables = std::map<int, Values>;

// Only such a post-op has a second operand. In any other, oneDNN leaves it uninitialised.
bool is_select(const_dnnl_post_ops_t ops, int index);

}  // namespace dnnl::guards
