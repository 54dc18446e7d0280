#include "memories.hpp"

#include <atomic>

#include <bindweed/shim.hpp>

#include "hooks.hpp"

namespace dnnl::guards {
namespace {

using bindweed::refusal;
using std::to_string;

std::atomic<std::uint64_t> last_serial{0};

const_dnnl_memory_desc_t descriptor_of(dnnl_memory_t memory) {
    const_dnnl_memory_desc_t descriptor;
    error::wrap_c_api(dnnl_memory_get_memory_desc(memory, &descriptor), "the memory is empty");
    return descriptor;
}

bool has_cpu_engine(dnnl_memory_t memory) {
    dnnl_engine_t engine = nullptr;
    dnnl_engine_kind_t kind = dnnl_any_engine;
    dnnl_memory_get_engine(memory, &engine);
    if (engine) dnnl_engine_get_kind(engine, &kind);  // a host scalar has none
    return kind == dnnl_cpu;
}

// Releases without sparse memory have no index.
template <class M>
auto data_of(const M &mem, int part, int) -> decltype(mem.get_data_handle(0)) {
    return mem.get_data_handle(part);
}
template <class M>
void *data_of(const M &mem, int, long) {
    return mem.get_data_handle();
}

template <class M>
auto set_data(const M &mem, void *data, int part, int) -> decltype(mem.set_data_handle(data, 0)) {
    mem.set_data_handle(data, part);
}
template <class M>
void set_data(const M &mem, void *data, int, long) {
    mem.set_data_handle(data);
}

void check_storable(const Layout &layout) {
    if (layout.format == Layout::Format::any)
        throw refusal("md must have a layout, but is " + describe(layout)
                      + "; ask the primitive descriptor for the layout that it chose");
    if (layout.is_runtime)
        throw refusal("md must have known dimensions and strides, but is " + describe(layout));
    if (layout.overlaps_itself())
        throw refusal("md must give each element a place of its own, but is " + describe(layout)
                      + "; broadcast with a dimension of size 1, or copy the data");
}

void check_buffer(const Layout &layout, std::size_t part, const Buffer &buffer) {
    if (buffer.data == DNNL_MEMORY_NONE) return;
    const Layout::Part &needed = layout.parts.at(part);
    if (buffer.bytes >= needed.reach) return;
    const std::string name = layout.parts.size() > 1 ? "handle " + to_string(part) : "handle";
    throw refusal(name + " must have " + to_string(needed.reach) + " bytes for " + describe(layout)
                  + ", but has " + to_string(buffer.bytes));
}

void note_buffer(Memory &state, std::size_t part, const Buffer &buffer) {
    state.readonly_parts &= ~(1u << part);
    state.readonly_parts |= std::uint32_t(buffer.readonly != 0) << part;
    ++state.buffer_changes;
}

}  // namespace

Memory::Memory(dnnl_memory_t memory)
    : handle(memory),
      layout(descriptor_of(memory)),
      is_on_cpu(has_cpu_engine(memory)),
      serial(++last_serial) {}

char *Memory::data(int part) const {
    if (part != 0) return static_cast<char *>(data_of(memory(handle, /*weak=*/true), part, 0));
    void *first = nullptr;  // and so it stays for a host scalar
    dnnl_memory_get_data_handle(handle, &first);
    return static_cast<char *>(first);
}

void check_new_memory(const memory::desc &md, Items<Buffer> handles) {
    const Layout layout(md.get());
    check_storable(layout);
    if (handles.size() != layout.parts.size())
        throw refusal(describe(layout) + " takes " + to_string(layout.parts.size())
                      + " handles, but got " + to_string(handles.size()));
    for (std::size_t part = 0; part < handles.size(); ++part)
        check_buffer(layout, part, handles[part]);
}

void note_new_memory(Box *self, Items<Buffer> handles) {
    const auto state = std::make_shared<Memory>(handle_of<dnnl_memory_t>(self));
    for (std::size_t part = 0; part < handles.size(); ++part)
        note_buffer(*state, part, handles[part]);
    self->state = state;
}

void set_part(Box *self, const Buffer &handle, int index) {
    const memory &mem = bindweed::get<memory>(self);
    if (handle.data == DNNL_MEMORY_ALLOCATE)
        throw refusal("handle must be a buffer or None: only a constructor can allocate");
    check_buffer(Layout(descriptor_of(mem.get())), index, handle);
    bindweed::Lock lock;  // waits for the calls that use the old buffer
    lock.add(self, /*exclusive=*/true);
    lock.acquire();
    set_data(mem, handle.data, index, 0);
    if (Memory *state = memory_of(self)) note_buffer(*state, index, handle);
}

}  // namespace dnnl::guards
