// oneDNN uses the indices of a sparse tensor as addresses. They are data, so each call reads them.
#include <cstring>

#include "call.hpp"

namespace dnnl::guards {
namespace {

using std::to_string;

// Every value of one index buffer must be from 0 to `last`.
void check_buffer(const Call &call, const Argument &argument, int part, const char *name,
                  dnnl_dim_t last, bool is_sorted) {
    const Layout::Part &shape = argument.layout().parts[part];
    const int key = argument.slot->key;
    if (shape.type != dnnl_s32) call.refuse(key, "must have indices of s32");
    const char *data = argument.memory->data(part);
    std::int32_t least = 0;
    for (std::size_t position = 0; position < shape.size / sizeof least; ++position) {
        std::int32_t value;
        std::memcpy(&value, data + position * sizeof value, sizeof value);
        if (value < least || value > last)
            call.refuse(key, std::string("must have ") + (is_sorted ? "ascending " : "") + name
                                 + " from 0 to " + to_string(last) + " in handle " + to_string(part)
                                 + ", but has " + to_string(value) + " at position "
                                 + to_string(position));
        if (is_sorted) least = value;
    }
}

}  // namespace

void check_indices(const Call &call) {
    for (const Argument &argument : call.arguments) {
        const Layout &layout = argument.layout();
        if (argument.slot->is_output || layout.is_empty() || !argument.memory->is_on_cpu) continue;
        if (layout.format == Layout::Format::csr) {
            check_buffer(call, argument, 1, "column indices", layout.dims.back() - 1, false);
            check_buffer(call, argument, 2, "row pointers", layout.nonzeros, true);
        } else if (layout.format == Layout::Format::coo) {
            // oneDNN counts the entries of each row, and takes them to be in that order.
            for (std::size_t dim = 0; dim < layout.dims.size(); ++dim)
                check_buffer(call, argument, dim + 1, dim == 0 ? "row indices" : "column indices",
                             layout.dims[dim] - 1, dim == 0);
        }
    }
}

}  // namespace dnnl::guards
