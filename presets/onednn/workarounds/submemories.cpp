// Most kernels accept a submemory or a layout with gaps, and then ignore the offset or the gaps. A
// contiguous submemory is used where it is, and any other such tensor is copied.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::submemories {

bool is_misread(const Operation &op, int key, const Layout &layout) {
    switch (op.kind) {
    case dnnl_rnn: return false;  // see rnn_submemories.cpp
    case dnnl_matmul: return layout.is_packed() ? layout.is_irregular() : layout.offset != 0;
    // Copying between layouts is the job of the next three, and they seldom fail at it.
    case dnnl_concat: return false;
    case dnnl_reorder: return op.uses("rnn_") && layout.offset != 0;
    // Its f32 accumulator gets the destination's offset, but no room for it.
    case dnnl_sum: return key == DNNL_ARG_DST && layout.type != dnnl_f32 && layout.is_irregular();
    default: return layout.is_irregular();
    }
}

Changes changes(const Operation &op) {
    return changes_of(op, [&](int key, const Layout &layout) -> std::optional<memory::desc> {
        if (!is_misread(op, key, layout)) return as_it_is;
        // Strides that are kept also keep telling the order of dimensions of size 1.
        const bool keeps_strides = op.kind == dnnl_matmul || !layout.has_gaps();
        if (keeps_strides && layout.is_plain() && !layout.is_packed())
            return memory::desc(layout.dims, memory::data_type(layout.type), layout.strides);
        return without_gaps(layout);
    });
}

const Workaround entry("ignores the offset or the gaps of a layout", {}, OnCopies<changes>::strikes,
                       OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::submemories
