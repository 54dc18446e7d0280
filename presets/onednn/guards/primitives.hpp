// What the guards know about a primitive, and how they run one.
#pragma once

#include <mutex>

#include <oneapi/dnnl/dnnl.hpp>

#include "../routes/route.hpp"
#include "call.hpp"

namespace dnnl::guards {

// The `state` of a primitive's box.
class Primitive {
public:
    // The origin is null if the C API made the descriptor.
    Primitive(dnnl_primitive_t handle, std::shared_ptr<const Origin> origin);

    // Runs checked arguments, the last of which is the hidden scratchpad if there is one.
    void run(dnnl_stream_t stream, const dnnl_exec_arg_t *args, std::size_t count) const;
    void run(dnnl_stream_t stream, Call &call) const;

    void check_stream(dnnl_stream_t stream) const;

    // What runs instead, if a workaround strikes.
    const routes::Route *route() const { return route_.get(); }

    // Each call in progress has a scratchpad to itself. Later calls reuse them.
    memory take_scratchpad() const;
    void return_scratchpad(memory scratchpad) const;

    const dnnl_primitive_t handle;
    const OriginEntry entry;
    const std::shared_ptr<const Signature> known_signature, own_signature;  // one is null
    const Signature &signature;
    std::size_t scratchpad_bytes = 0;  // of the hidden one

private:
    std::unique_ptr<const routes::Route> route_;
    dnnl_engine_t engine_;
    int most_threads_ = 0;
    mutable std::mutex mutex_;
    mutable std::vector<memory> idle_scratchpads_;
};

inline std::string kernel_of(const_dnnl_primitive_desc_t pd) {
    const char *name = "";
    dnnl_primitive_desc_query(pd, dnnl_query_impl_info_str, 0, &name);
    return name;
}

// Null if oneDNN gets it right.
std::unique_ptr<const routes::Route> route_for(const_dnnl_primitive_desc_t pd,
                                               const Signature &signature, const Origin &origin);

// The box's state, or a new one for a primitive that was adopted from a raw handle.
std::shared_ptr<const Primitive> primitive_of(const bindweed::Box *box);

}  // namespace dnnl::guards
