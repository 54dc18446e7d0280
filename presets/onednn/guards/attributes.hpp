// The attributes that add arguments to a primitive. oneDNN has no getter for most of them, so the
// guards write them down as they are set.
#pragma once

#include <map>
#include <tuple>

#include "../inspection/history.hpp"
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

    auto fields() const {
        return std::tie(type, source, mask, groups, is_host_scalar, is_output, mode,
                        is_channels_last);
    }
    bool operator==(const Values &other) const { return fields() == other.fields(); }
};

// The dimensions of a table, in the rank of the tensor that it belongs to.
Dims dims_of_table(const Values &values, Dims tensor_dims);

// Those that an attribute asks for, by argument.
using Tables = std::map<int, Values>;

// The `state` of the box of an attribute, or of a list of post-ops.
struct AttributeNotes {
    Tables tables;
    inspection::History history;
};

AttributeNotes &notes_of_attribute(bindweed::Box *box);

// Only such a post-op has a second operand. In any other, oneDNN leaves it uninitialised.
bool is_select(const_dnnl_post_ops_t ops, int index);

}  // namespace dnnl::guards
