#include "memories.hpp"

#include <atomic>
#include <optional>

#include "../native/release.hpp"
#include "memory_functions.hpp"
#include "memory_hooks.hpp"
#include "storage.hpp"

namespace dnnl::guards {
namespace {

using bindweed::Array;
using bindweed::Box;
using bindweed::Buffer;
using bindweed::Ref;
using bindweed::refusal;
using std::to_string;

std::atomic<std::uint64_t> last_serial{0};

DescHandle descriptor_of(dnnl_memory_t memory) {
    DescHandle descriptor;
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

// Releases without sparse memory have no index, and one buffer for each memory.
template <class M> auto data_of(const M &mem, int part, int) -> decltype(mem.get_data_handle(0)) {
    return mem.get_data_handle(part);
}
template <class M> void *data_of(const M &mem, int, long) { return mem.get_data_handle(); }

template <class M>
auto set_data(const M &mem, void *data, int part, int) -> decltype(mem.set_data_handle(data, 0)) {
    mem.set_data_handle(data, part);
}
template <class M> void set_data(const M &mem, void *data, int, long) { mem.set_data_handle(data); }

template <class D>
auto without_bytes(const D &md, const engine &owner, int)
    -> decltype(md.get_num_handles(), memory()) {
    using M = std::conditional_t<true, memory, D>;
    return M(md, owner, std::vector<void *>(std::max(md.get_num_handles(), 1)));
}
template <class D> memory without_bytes(const D &md, const engine &owner, long) {
    return memory(md, owner, DNNL_MEMORY_NONE);
}

void check_storable(const Layout &layout) {
    if (layout.format == Layout::Format::any || layout.is_runtime)
        throw refusal("md: expected a complete layout, got " + describe(layout)
                      + "; for format_tag.any take the primitive descriptor's choice, such as "
                        "pd.src_desc(), and for run-time dims give the real ones");
    if (ONEDNN_AT_LEAST(3, 0) && layout.overlaps_itself())
        throw refusal("md must give each element a place of its own, but is " + describe(layout)
                      + "; broadcast with a dimension of size 1, or copy the data");
}

// A device allocates for itself. The layout is read only once, so here only to explain a failure.
template <class OnDevice>
memory create(const memory::desc &md, const engine &owner, const OnDevice &on_device) try {
    return owner.get_kind() == engine::kind::cpu ? without_bytes(md, owner, 0) : on_device();
} catch (const error &) {
    check_storable(Layout(descriptor_in(md)));
    throw;
}

// A sparse memory's buffers are flat: its values, and then their indices.
Layout sparse_part(const Layout &layout, std::size_t index) {
    const Layout::Part &part = layout.parts[index];
    if (layout.format == Layout::Format::opaque) return bare_layout(dnnl_u8, {0}, {}, part.size);
    return bare_layout(part.type, {dnnl_dim_t(part.size * 8 / bits_of(part.type))}, {1}, part.size);
}

// With no array, new bytes.
Ref span_of_part(const Layout &layout, std::size_t index, const char *name, Array *array) {
    const auto of = [&](const Layout &part) {
        return array ? checked_span(name, *array, part) : allocate(part);
    };
    return layout.parts.size() == 1 ? of(layout) : of(sparse_part(layout, index));
}

void note_buffer(Memory &state, std::size_t part, const Buffer &buffer) {
    state.readonly_parts &= ~(1u << part);
    state.readonly_parts |= std::uint32_t(buffer.readonly != 0) << part;
    ++state.buffer_changes;
}

Memory &note_memory(Box *self) {
    self->state = std::make_shared<Memory>(handle_of<dnnl_memory_t>(self));
    return *memory_of(self);
}

void give_parts(Box *self, const char *name, Array *arrays, std::size_t count) {
    Memory &state = note_memory(self);
    const std::size_t parts = state.layout.parts.size();
    check_storable(state.layout);
    if (name && count != parts)
        throw refusal(name + (": expected " + to_string(parts)) + " buffers, got "
                      + to_string(count));
    for (std::size_t part = 0; part < parts; ++part) {
        if (!state.is_on_cpu && (!name || arrays[part].data == DNNL_MEMORY_ALLOCATE)) continue;
        const Ref span = span_of_part(state.layout, part, name, name ? arrays + part : nullptr);
        const Buffer &buffer = bindweed::python::buffer_in(span);
        note_buffer(state, part, buffer);
        if (!state.is_on_cpu) continue;
        set_data(bindweed::get<const memory>(self), buffer.data, part, 0);
        hold_span(self, part, span);
    }
}

template <class Set> void replace_part(Box *self, Array &handle, int index, const Set &set) {
    std::optional<Memory> adopted;
    Memory &state =
        memory_of(self) ? *memory_of(self) : adopted.emplace(handle_of<dnnl_memory_t>(self));
    const int parts = state.layout.parts.size();
    if (index < 0 || index >= parts)
        throw refusal("index: expected 0 to " + to_string(parts - 1) + ", got " + to_string(index));
    if (!state.is_on_cpu && handle.data == DNNL_MEMORY_ALLOCATE)
        throw refusal("handle must be a buffer or None: only a constructor can allocate");
    replace_span(
        self, index, span_of_part(state.layout, index, "handle", &handle),
        [&](const Buffer &buffer) {
            set(bindweed::get<const memory>(self), buffer.data);
            note_buffer(state, index, buffer);
        },
        [&] { return state.data(index); });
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

memory new_memory(const memory::desc &md, const engine &owner) {
    return create(md, owner, [&] { return memory(md, owner); });
}

memory new_memory(const memory::desc &md, const engine &owner, const Array &handle) {
    return create(md, owner, [&] { return memory(md, owner, handle.data); });
}

#if ONEDNN_AT_LEAST(3, 9)
memory new_memory(const memory::desc &md, const engine &owner, const std::vector<Array> &handles) {
    return create(md, owner, [&] {
        std::vector<void *> addresses;
        for (const Array &each : handles) addresses.push_back(each.data);
        return memory(md, owner, addresses);
    });
}
#endif

void give_bytes(Box *self) { give_parts(self, nullptr, nullptr, 0); }
void give_bytes(Box *self, Array &handle) { give_parts(self, "handle", &handle, 1); }
void give_bytes(Box *self, std::vector<Array> &handles) {
    give_parts(self, "handles", handles.data(), handles.size());
}

void note_array(Box *made, const Array &array) {
    note_buffer(note_memory(made), 0, array);
    hold_span(made, 0, span_for(array));
}

void give_copy(Box *made, const Array &array) {
    give_bytes(made);
    const Memory &state = *memory_of(made);
    bindweed::python::without_gil(
        [&] { copy_items(array, state.data(), state.layout); });
}

void set_part(Box *self, Array &handle, int index) {
    replace_part(self, handle, index,
                 [&](const memory &mem, void *data) { set_data(mem, data, index, 0); });
}

#if !ONEDNN_AT_LEAST(3, 0)
void set_part(Box *self, Array &handle, const stream &astream) {
    replace_part(self, handle, 0,
                 [&](const memory &mem, void *data) { mem.set_data_handle(data, astream); });
}
#endif

}  // namespace dnnl::guards

dnnl::memory dnnl::_native::from_array(const bindweed::Array &array, const dnnl::engine &engine) {
    return memory(guards::desc_for("array", array), engine, array.data);
}

dnnl::memory dnnl::_native::copy_of(const bindweed::Array &array, const dnnl::engine &engine) {
    if (engine.get_kind() != engine::kind::cpu)
        throw bindweed::refusal("engine: expected a CPU; reorder the copy to another device");
    return guards::new_memory(guards::row_major_desc_for("array", array), engine);
}

decltype(dnnl::_native::layout_of({})) dnnl::_native::layout_of(const memory::desc &md) {
    const guards::Layout layout(guards::descriptor_in(md));
    std::vector<std::tuple<std::int64_t, std::int64_t>> blocks;
    for (std::size_t index = 0; index < layout.block_dims.size(); ++index)
        blocks.emplace_back(layout.block_dims[index], layout.block_sizes[index]);
    std::vector<std::size_t> reaches;
    for (const auto &part : layout.parts) reaches.push_back(part.reach);
    return {layout.kind,    layout.type,           layout.dims, layout.parts[0].size,
            layout.strides, layout.padded_dims,    blocks,      layout.offset,
            reaches,        guards::tag_of(layout)};
}
