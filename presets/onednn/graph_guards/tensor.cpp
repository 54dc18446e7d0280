// Giving a tensor its data.
#include <cstring>

#include "../native/release.hpp"
#include "logical_tensor.hpp"

namespace dnnl::graph_guards {
namespace {

std::shared_ptr<TensorNotes> new_notes(const logical_tensor &lt) {
    expect_complete("lt", lt);
    return std::make_shared<TensorNotes>(TensorNotes{lt, reach_of(lt)});
}

// A null handle passes: the data may come later, and `execute` refuses a tensor without it.
void check_buffer(const char *name, const TensorNotes &notes, bindweed::Buffer buffer) {
    if (buffer.data == DNNL_MEMORY_ALLOCATE) refuse(name, "a buffer", "DNNL_MEMORY_ALLOCATE");
    if (buffer.data && buffer.bytes < notes.reach)
        refuse(name, text("at least ", notes.reach, " bytes for ", describe(notes.described)),
               buffer.bytes);
}

void bind(TensorNotes &notes, bool readonly) {
    notes.readonly = readonly;
    notes.binding = std::make_shared<char>();
}

}  // namespace

tensor allocate_tensor(const logical_tensor &lt, const engine &owner) {
    const auto notes = new_notes(lt);
    const bool needs_none = notes->reach == 0;  // an allocation of 0 bytes may count as failed
    tensor made(lt, owner, needs_none ? nullptr : DNNL_MEMORY_ALLOCATE);
    if (!needs_none && owner.get_kind() == engine::kind::cpu)
        std::memset(made.get_data_handle(), 0, lt.get_mem_size());
    bind(*notes, false);
    attach(made, notes);
    return made;
}

tensor make_tensor(const logical_tensor &lt, const engine &owner, bindweed::Buffer buffer) {
    if (ONEDNN_AT_LEAST(3, 4) && buffer.data == DNNL_MEMORY_ALLOCATE)
        return allocate_tensor(lt, owner);
    const auto notes = new_notes(lt);
    check_buffer("handle", *notes, buffer);
    tensor made(lt, owner, buffer.data);
    bind(*notes, buffer.readonly);
    attach(made, notes);
    return made;
}

#if ONEDNN_AT_LEAST(3, 9)
tensor make_scalar(const logical_tensor &lt, bindweed::Buffer scalar) {
    const auto notes = new_notes(lt);
    check_buffer("scalar", *notes, scalar);
    tensor made = tensor::make_scalar_tensor(lt, scalar.data);
    notes->is_scalar = true;
    std::memcpy(&notes->scalar, scalar.data, std::min(notes->reach, sizeof notes->scalar));
    attach(made, notes);
    return made;
}
#endif

void set_data(tensor &self, bindweed::Buffer buffer) {
    const auto notes = notes_of<TensorNotes>(self);
    if (notes) check_buffer("handle", *notes, buffer);
    self.set_data_handle(buffer.data);
    if (notes) bind(*notes, buffer.readonly);
}

}  // namespace dnnl::graph_guards
