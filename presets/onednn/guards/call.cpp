#include "call.hpp"

namespace dnnl::guards {

Call::Call(const Signature &signature, bindweed::Items<bindweed::Entry> entries)
    : signature(signature), arguments(entries.size()), passed(entries.size() + 2) {
    for (const auto &[key, box] : entries)
        if (handle_of<dnnl_memory_t>(box)) add(key, box);  // as in C++, a null memory is absent
    if (arguments.size() != signature.required) refuse_missing();

    for (const auto &[slot, memory, data] : arguments) {
        // With run-time shapes, whether a memory fits depends on the other arguments too.
        if (signature.is_runtime
            || __atomic_load_n(&slot->last_fit, __ATOMIC_RELAXED) != memory->serial) {
            check_fit(*this, *slot, memory->layout);
            __atomic_store_n(&slot->last_fit, memory->serial, __ATOMIC_RELAXED);
        }
        if (slot->is_output && memory->readonly_parts != 0)
            refuse(slot->key, "is written to, but its buffer is read-only");
        const Layout &layout = memory->layout;
        for (std::size_t part = 0; part < layout.parts.size(); ++part) {
            if (part == 0 ? data : memory->data(part)) continue;
            if (layout.parts[part].reach != 0 && layout.format != Layout::Format::host_scalar)
                refuse(slot->key,
                       "must have a buffer, but its data handle is null; call "
                       "set_data_handle() first");
        }
    }
    if (signature.is_runtime) check_runtime_shapes(*this);
    if (signature.is_runtime || signature.has_empty_tensor) check_empty_tensors(*this);
    check_overlaps(*this);
    if (signature.is_sparse) check_indices(*this);
}

void Call::add(int key, const bindweed::Box *box) {
    const auto handle = handle_of<dnnl_memory_t>(box);
    const Memory *memory = memory_of(box);
    if (!memory) memory = &adopted_.emplace_front(handle);

    const Slot *slot = signature.find(key);
    if (!slot) {
        const bool may_be_attribute = !signature.knows_attributes && key > DNNL_ARG_DIFF_SHIFT;
        if (may_be_attribute) passed.add({key, handle});
        else if (!memory->layout.is_empty()) refuse_unused(key, memory->layout);
    } else if (slot->kind != Slot::Kind::tolerated) {
        arguments.add({slot, memory, memory->data()});
        passed.add({key, handle});
    }
}

const Argument *Call::find(int key) const {
    for (const Argument &argument : arguments)
        if (argument.slot->key == key) return &argument;
    return nullptr;
}

void Call::refuse(int key, const std::string &complaint) const {
    throw bindweed::refusal(signature.name_of(key) + " " + complaint);
}

void Call::refuse_missing() const {
    std::string text;
    for (const Slot &slot : signature.slots) {
        if (slot.kind == Slot::Kind::tolerated || find(slot.key)) continue;
        if (!text.empty()) text += "; ";
        text +=
            signature.name_of(slot.key) + " is missing: expected " + describe_expected(*this, slot);
    }
    throw bindweed::refusal(text);
}

void Call::refuse_unused(int key, const Layout &given) const {
    std::string used;
    for (const Slot &slot : signature.slots)
        if (slot.kind != Slot::Kind::tolerated)
            used += (used.empty() ? "" : ", ") + signature.name_of(slot.key);
    refuse(key, "(" + describe(given) + ") would be ignored: this primitive takes only " + used);
}

}  // namespace dnnl::guards
