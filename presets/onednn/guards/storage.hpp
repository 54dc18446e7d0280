// The bytes behind a memory or a graph tensor, and what keeps them alive. All of this needs the
// GIL.
//
// oneDNN frees the bytes that it allocated when it is given others, which would leave every view
// dangling. So on a CPU it only ever borrows them from a Span, which the object holds.
#pragma once

#include "arrays.hpp"

namespace dnnl::guards {

// A Span of an array's bytes, which keeps the least that it can.
bindweed::Ref span_for(const bindweed::Array &array);

// The same after `check_array`; for DNNL_MEMORY_ALLOCATE, new bytes.
bindweed::Ref checked_span(const char *name, bindweed::Array &array, const Layout &layout);

// Zeroed, padding included, and aligned to a cache line as by oneDNN's own allocator.
bindweed::Ref allocate(const Layout &layout);

// Under the name that storage.py reads.
void hold_span(bindweed::Box *owner, int index, bindweed::Value span);

// Calls `set(buffer)` once no call uses the old bytes. `get()` gives the address that is in use.
template <class Set, class Get>
void replace_span(bindweed::Box *owner, int index, bindweed::Value span, const Set &set,
                  const Get &get) {
    const bindweed::Buffer buffer = bindweed::python::buffer_in(span);
    const auto set_locked = [&](bool waits) {
        bindweed::Lock lock;
        lock.add(owner, /*exclusive=*/true);
        if (waits) lock.acquire();
        else if (!lock.try_acquire()) return false;
        return set(buffer), true;
    };
    if (!set_locked(false)) {
        bindweed::python::without_gil([&] { set_locked(true); });
        if (get() != buffer.data) return;  // a later call has replaced them, and holds its own
    }
    hold_span(owner, index, span);
}

}  // namespace dnnl::guards
