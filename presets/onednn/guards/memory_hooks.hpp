// The functions that memory.toml names. They need the GIL.
#pragma once

#include <bindweed/casters/array.hpp>
#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::guards {

// On a CPU it has no bytes until `give_bytes`, which allocates them unless it is passed some.
memory new_memory(const memory::desc &md, const engine &owner);
memory new_memory(const memory::desc &md, const engine &owner, const bindweed::Array &handle);
memory new_memory(const memory::desc &md, const engine &owner,
                  const std::vector<bindweed::Array> &handles);
void give_bytes(bindweed::Box *self);
void give_bytes(bindweed::Box *self, bindweed::Array &handle);
void give_bytes(bindweed::Box *self, std::vector<bindweed::Array> &handles);

void note_array(bindweed::Box *made, const bindweed::Array &array);
void give_copy(bindweed::Box *made, const bindweed::Array &array);

void set_part(bindweed::Box *self, bindweed::Array &handle, int index = 0);
void set_part(bindweed::Box *self, bindweed::Array &handle, const stream &astream);

// Releases without sparse memory have no index, and 2.x may have a stream.
template <class Handle, class... Rest>
void set_buffer(bindweed::Box *self, bindweed::Array &handle, const Handle &, const Rest &...rest) {
    set_part(self, handle, rest.value...);
}

}  // namespace dnnl::guards
