// An output may share bytes with another argument only where the primitive works in place.
#include "call.hpp"

namespace dnnl::guards {
namespace {

using Address = std::uintptr_t;

// Walks the contiguous runs of bytes in one buffer of an argument, lowest address first.
class Runs {
public:
    Runs(const Argument &argument, std::size_t part) {
        const Layout &layout = argument.layout();
        const Address data = Address(part == 0 ? argument.data : argument.memory->data(part));
        start = data + layout.first_byte();
        length = data + layout.parts[part].reach - start;
        const int width = bits_of(layout.type) / 8;
        if (width == 0 || layout.format != Layout::Format::strided || layout.is_dense()) return;

        length = layout.block * width;
        for (auto axis = layout.axes.rbegin(); axis != layout.axes.rend(); ++axis) {
            const std::size_t stride = axis->stride * width;
            if (steps_.empty() && stride == length) length *= axis->size;
            else steps_.push_back({axis->size, stride});
        }
    }

    // Moves to the next run, if there is one.
    bool advance() {
        for (Step &step : steps_) {
            start += step.stride;
            if (++step.position < step.count) return true;
            start -= step.count * step.stride;
            step.position = 0;
        }
        return false;
    }

    // The distance between outermost rows, and the bytes from the start of a row to its end.
    std::size_t period() const { return steps_.empty() ? 0 : steps_.back().stride; }
    std::size_t row_length() const {
        std::size_t total = length;
        for (std::size_t index = 0; index + 1 < steps_.size(); ++index)
            total += (steps_[index].count - 1) * steps_[index].stride;
        return total;
    }

    Address start;
    std::size_t length;

private:
    struct Step {
        dnnl_dim_t count;
        std::size_t stride;
        dnnl_dim_t position = 0;
    };
    std::vector<Step> steps_;  // innermost first
};

// Exact, since two slices of one array may interleave without sharing an element.
bool share_bytes(Runs one, Runs other) {
    if (one.start > other.start) std::swap(one, other);
    if (const std::size_t period = one.period(); period != 0 && period == other.period()) {
        const std::size_t shift = (other.start - one.start) % period;
        if (shift >= one.row_length() && shift + other.row_length() <= period) return false;
    }
    for (;;) {
        if (one.start + one.length <= other.start) {
            if (!one.advance()) return false;
        } else if (other.start + other.length <= one.start) {
            if (!other.advance()) return false;
        } else {
            return true;
        }
    }
}

// The pairs that oneDNN's manual names.
bool is_documented_in_place(const Signature &signature, int output, int input) {
    if (signature.kind == dnnl_sum) return output == DNNL_ARG_DST && input == DNNL_ARG_MULTIPLE_SRC;
    if (signature.kind != dnnl_eltwise && signature.kind != dnnl_binary
        && signature.kind != dnnl_softmax && !signature.is_normalization)
        return false;
    return (output == DNNL_ARG_DST && input == DNNL_ARG_SRC)
           || (output == DNNL_ARG_DIFF_SRC && input == DNNL_ARG_DIFF_DST);
}

// These read an element of every input before they write that element, and touch no other.
bool is_elementwise(const Signature &signature, const Argument &output) {
    const dnnl_primitive_kind_t kind = signature.kind;
    return (kind == dnnl_eltwise || kind == dnnl_binary || kind == dnnl_reorder
            || (kind == dnnl_prelu && !signature.is_backward))
           && (output.slot->key == DNNL_ARG_DST || output.slot->key == DNNL_ARG_DIFF_SRC)
           && output.layout().is_dense();
}

bool is_rnn_state(const Signature &signature, int output, int input) {
    return signature.kind == dnnl_rnn
           && ((output == DNNL_ARG_DST_ITER && input == DNNL_ARG_SRC_ITER)
               || (output == DNNL_ARG_DST_ITER_C && input == DNNL_ARG_SRC_ITER_C)
               || (output == DNNL_ARG_DIFF_SRC_ITER && input == DNNL_ARG_DIFF_DST_ITER)
               || (output == DNNL_ARG_DIFF_SRC_ITER_C && input == DNNL_ARG_DIFF_DST_ITER_C));
}

void check_pair(const Call &call, const Argument &output, const Argument &other) {
    const Signature &signature = call.signature;
    const int key = output.slot->key, other_key = other.slot->key;
    const bool is_input = !other.slot->is_output && other.slot->kind == Slot::Kind::tensor;
    // Programs carry a state forward in place; see workarounds/rnn_state_in_place.cpp.
    if (is_input && is_rnn_state(signature, key, other_key)) return;

    const bool may_be_in_place =
        is_input
        && (is_documented_in_place(signature, key, other_key) || is_elementwise(signature, output));
    if (may_be_in_place && output.data == other.data
        && (output.memory == other.memory || same_layout(output.layout(), other.layout())))
        return;

    for (std::size_t part = 0; part < output.layout().parts.size(); ++part)
        for (std::size_t other_part = 0; other_part < other.layout().parts.size(); ++other_part) {
            const Runs written(output, part), read(other, other_part);
            if (written.length == 0 || read.length == 0 || !share_bytes(written, read)) continue;
            call.refuse(
                key, "shares bytes with " + signature.name_of(other_key)
                         + (may_be_in_place
                                ? "; to work in place they need the same address, type and layout"
                                : ", but this primitive cannot work in place on them; give each a "
                                  "buffer of its own"));
        }
}

bool may_overlap(const Argument &one, const Argument &other) {
    if (!one.memory->is_on_cpu || !other.memory->is_on_cpu) return false;
    const auto &parts = one.layout().parts, &other_parts = other.layout().parts;
    if (parts.size() + other_parts.size() > 2) return true;
    return Address(one.data) < Address(other.data) + other_parts[0].reach
           && Address(other.data) < Address(one.data) + parts[0].reach;
}

}  // namespace

void check_overlaps(const Call &call) {
    for (const Argument &output : call.arguments) {
        if (!output.slot->is_output) continue;
        for (const Argument &other : call.arguments)
            if (&other != &output && may_overlap(output, other)) check_pair(call, output, other);
    }
}

}  // namespace dnnl::guards
