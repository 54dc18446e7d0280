// What the guards know about a memory object.
#pragma once

#include <cstdint>

#include <bindweed/box.hpp>

#include "layout.hpp"

namespace dnnl::guards {

// The `state` of a memory's box. What can change does so under the box's exclusive lock.
struct Memory {
    explicit Memory(dnnl_memory_t memory);

    const dnnl_memory_t handle;
    const Layout layout;
    const bool is_on_cpu;        // otherwise its data handle is no address
    const std::uint64_t serial;  // never reused, unlike an address

    std::uint64_t buffer_changes = 0;
    std::uint32_t readonly_parts = 0;

    char *data(int part = 0) const;
};

template <class Handle> Handle handle_of(const bindweed::Box *box) {
    return box ? reinterpret_cast<Handle>(box->identity) : nullptr;
}

// Null for a memory that was adopted from a raw handle.
inline Memory *memory_of(const bindweed::Box *box) { return box->state_as<Memory>(); }

}  // namespace dnnl::guards
