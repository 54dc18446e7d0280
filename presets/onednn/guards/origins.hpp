// How a primitive descriptor was made, which oneDNN cannot be asked afterwards.
//
// oneDNN's own scratchpad belongs to one primitive or to one thread, so a primitive that moves
// between threads computes wrongly or crashes. Every descriptor is therefore made with
// scratchpad_mode::user, `execute` supplies the scratchpad, and the queries hide all this.
#pragma once

#include <memory>

#include <bindweed/box.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include "attributes.hpp"

namespace dnnl::guards {

struct Origin {
    Tables tables;
    bool hides_scratchpad;         // the caller asked for scratchpad_mode::library
    int threads;                   // how many its scratchpad was sized for
    dnnl_dim_t size_for_zero = 0;  // see ../workarounds/empty_dimensions.hpp
    std::vector<float> sum_scales = {};
    int concat_axis = 0;
    std::map<int, memory::desc> conditions = {};  // see ../workarounds/select_in_cache.cpp
    inspection::History history = {};
    std::vector<std::string> passed_over = {};  // kernels, each with its fault
};

// Makes an origin findable by handle, for as long as it lives. A descriptor can be rebuilt from a
// bare C handle, so a box would not do.
class OriginEntry {
public:
    OriginEntry(const_dnnl_primitive_desc_t handle, std::shared_ptr<const Origin> origin);
    OriginEntry(const OriginEntry &) = delete;
    ~OriginEntry();

    const const_dnnl_primitive_desc_t handle;
    const std::shared_ptr<const Origin> origin;
};

// Null for a descriptor that the C API made.
std::shared_ptr<const Origin> origin_of(const_dnnl_primitive_desc_t handle);

// The origin of a descriptor made now with this attribute; a null box is the default attribute.
std::shared_ptr<Origin> origin_from(const bindweed::Box *attr);

primitive_attr with_user_scratchpad(const primitive_attr &attr);

// Gives the box of a descriptor its origin.
void attach_origin(bindweed::Box *self, std::shared_ptr<const Origin> origin);

}  // namespace dnnl::guards
