#include "stand_ins.hpp"

#include "copies.hpp"

namespace dnnl::guards {
namespace {

// Whether the two would be equal but for their offsets.
bool differ_by_shift(const Layout &one, const Layout &other) {
    if (one.format != Layout::Format::strided || other.format != one.format
        || one.padded_dims != other.padded_dims || one.block_sizes != other.block_sizes
        || one.block_dims != other.block_dims || one.offset * bits_of(one.type) % 8 != 0
        || one.has_trailer || other.has_trailer)
        return false;
    for (std::size_t dim = 0; dim < one.dims.size(); ++dim)
        if (one.padded_dims[dim] > 1 && one.strides[dim] != other.strides[dim]) return false;
    return true;
}

// No case is known that comes here. It keeps a new kernel from running on the wrong buffer.
[[noreturn]] void refuse(const Signature &signature, const Slot &slot) {
    throw bindweed::refusal(
        "oneDNN would misread these layouts, and needs another " + signature.name_of(slot.key)
        + " for sound ones; describe the primitive with row-major layouts and reorder to them");
}

}  // namespace

StandIn::StandIn(const Signature &original, const Origin &origin)
    : primitive_(origin.stand_in->get()),
      scratchpad_bytes_(origin.stand_in->scratchpad_desc().get_size()) {
    const Slot *workspace = original.find(DNNL_ARG_WORKSPACE);
    if (!origin.stand_in->workspace_desc().is_zero()
        && (!workspace || workspace->expected.is_empty()))
        refuse(original, Slot{DNNL_ARG_WORKSPACE});

    for (const Slot &slot : original.slots) {
        if (slot.expected.is_empty() || slot.key == DNNL_ARG_SCRATCHPAD) continue;
        const memory::desc md = origin.stand_in->query_md(query::exec_arg_md, slot.key);
        const Layout wanted(md.get());
        if (same_layout(slot.expected, wanted)) continue;

        // Only a pooling's workspace is a tensor, which means the same in any layout.
        const bool is_opaque = &slot == workspace && original.kind != dnnl_pooling;
        const bool is_copied = !differ_by_shift(slot.expected, wanted);
        if (wanted.offset != 0 || is_opaque || wanted.dims != slot.expected.dims)
            refuse(original, slot);
        stages_[slot.key] = {md, slot.is_output, is_copied, slot.expected.first_byte()};
    }
}

void StandIn::run(const stream &astream, const dnnl_exec_arg_t *args, std::size_t count) const {
    std::unordered_map<int, memory> passed;
    Copies copies;
    for (const auto &[key, handle] : bindweed::Items<dnnl_exec_arg_t>{count, args}) {
        const memory given(handle, /*weak=*/true);
        const auto found = stages_.find(key);
        if (found == stages_.end()) {
            passed[key] = given;
        } else if (const Stage &stage = found->second; stage.is_copied) {
            passed[key] = copies.add(given, stage.md, stage.is_output);
        } else {
            char *const start = static_cast<char *>(given.get_data_handle()) + stage.shift;
            passed[key] = memory(stage.md, astream.get_engine(), start);
        }
    }
    copies.fill(astream);
    primitive_.execute(astream, passed);
    copies.write_back(astream);
}

}  // namespace dnnl::guards
