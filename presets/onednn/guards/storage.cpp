#include "storage.hpp"

#include <algorithm>

#include <bindweed/casters/numbers.hpp>

namespace dnnl::guards {

namespace python = bindweed::python;
using bindweed::Array;
using bindweed::Ref;

Ref span_for(const Array &array) {
    if (!array.data) return python::span_of({}, python::none());
    const Ref span = python::span_of(array, array.owner);
    if (array.is_numpys) return Ref::to(span);
    // Any other owner may be a view of a memory, and must not keep that memory's own owners.
    static std::atomic<bindweed::Value> keeper_for;
    if (!keeper_for) keeper_for = python::import("dnnl._extras.keepers", "keeper_for").release();
    return python::span_of(array, python::call(keeper_for, {span}));
}

Ref checked_span(const char *name, Array &array, const Layout &layout) {
    if (array.data == DNNL_MEMORY_ALLOCATE) return allocate(layout);
    check_array(name, array, layout);
    return span_for(array);
}

Ref allocate(const Layout &layout) {
    const Layout::Part &part = layout.parts[0];
    // Not `size`, which some releases give as 0 for a submemory.
    if (part.reach == 0) return python::span_of({}, python::none());
    const std::size_t bytes = std::max(part.reach, layout.first_byte() + part.size);
    try {
        return python::allocate_span(bytes, 64);
    } catch (const std::bad_alloc &) {
        static thread_local std::string message;  // an error only points to its message
        message = "could not allocate " + std::to_string(bytes) + " bytes";
        throw error(dnnl_out_of_memory, message.c_str());
    }
}

void hold_span(bindweed::Box *owner, int index, bindweed::Value span) {
    python::hold(owner, index ? ("storage " + std::to_string(index)).c_str() : "storage 0", span);
}

}  // namespace dnnl::guards
