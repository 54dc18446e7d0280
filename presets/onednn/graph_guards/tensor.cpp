// Giving a tensor its data.
#include <cstring>

#include "../guards/storage.hpp"
#include "../native/release.hpp"
#include "logical_tensor.hpp"

namespace dnnl::graph_guards {
namespace {

std::shared_ptr<TensorNotes> new_notes(const logical_tensor &lt) {
    expect_complete("lt", lt);
    return std::make_shared<TensorNotes>(TensorNotes{lt, reach_of(lt)});
}

guards::Layout layout_for_arrays(const TensorNotes &notes) {
    const logical_tensor &lt = notes.described;
    return guards::bare_layout(lt.data.data_type, dims_of(lt), strides_of(lt), notes.reach);
}

// Of a tensor from the C API. Early releases cannot say what it holds, so nothing is checked.
template <class T>
auto adopted_layout(const T &self, int) -> decltype(self.get_logical_tensor(), guards::Layout()) {
    return layout_for_arrays(*new_notes(self.get_logical_tensor()));
}
template <class T> guards::Layout adopted_layout(const T &, long) { return guards::Layout(); }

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

// A null handle passes: the data may come later, and `execute` refuses a tensor without it.
tensor make_tensor(const logical_tensor &lt, const engine &owner, bindweed::Array &handle) {
    if (handle.data == DNNL_MEMORY_ALLOCATE) {
        if (ONEDNN_AT_LEAST(3, 4)) return allocate_tensor(lt, owner);
        refuse("handle", "a buffer", "DNNL_MEMORY_ALLOCATE");
    }
    const auto notes = new_notes(lt);
    guards::check_array("handle", handle, layout_for_arrays(*notes));
    tensor made(lt, owner, handle.data);
    bind(*notes, handle.readonly);
    attach(made, notes);
    return made;
}

void hold_data(bindweed::Box *self, const bindweed::Array &handle) {
    if (handle.data != DNNL_MEMORY_ALLOCATE) guards::hold_span(self, 0, guards::span_for(handle));
}

#if ONEDNN_AT_LEAST(3, 9)
tensor make_scalar(const logical_tensor &lt, bindweed::Array &scalar) {
    const auto notes = new_notes(lt);
    if (!scalar.data || scalar.data == DNNL_MEMORY_ALLOCATE)
        refuse("scalar", "a number or an array", "no bytes");
    const std::size_t bytes = std::min(notes->reach, sizeof notes->scalar);
    guards::check_array("scalar", scalar,
                        guards::bare_layout(lt.data.data_type, {1}, {1}, notes->reach));
    tensor made = tensor::make_scalar_tensor(lt, scalar.data);
    notes->is_scalar = true;
    std::memcpy(&notes->scalar, scalar.data, bytes);
    attach(made, notes);
    return made;
}
#endif

void set_data(bindweed::Box *box, bindweed::Array &handle) {
    tensor &self = bindweed::get<tensor>(box);
    const auto notes = notes_of<TensorNotes>(self);
    if (handle.data == DNNL_MEMORY_ALLOCATE && self.get_engine().get_kind() != engine::kind::cpu)
        refuse("handle", "a buffer", "DNNL_MEMORY_ALLOCATE");
    const guards::Layout layout = notes ? layout_for_arrays(*notes) : adopted_layout(self, 0);
    guards::replace_span(
        box, 0, guards::checked_span("handle", handle, layout),
        [&](const bindweed::Buffer &buffer) {
            self.set_data_handle(buffer.data);
            if (notes) bind(*notes, buffer.readonly);
        },
        [&] { return self.get_data_handle(); });
}

}  // namespace dnnl::graph_guards
