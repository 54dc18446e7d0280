// Whether one memory is what a primitive expects for one argument. oneDNN takes the layout from
// the primitive and only the address from the memory.
#include <set>

#include <oneapi/dnnl/dnnl_debug.h>

#include "call.hpp"

namespace dnnl::guards {
namespace {

using std::to_string;

bool fits_runtime_layout(const Layout &expected, const Layout &given) {
    const auto fits = [](dnnl_dim_t wanted, dnnl_dim_t value) {
        return wanted == DNNL_RUNTIME_DIM_VAL || wanted == value;
    };
    if (given.format != expected.format || given.type != expected.type
        || given.dims.size() != expected.dims.size() || given.block_sizes != expected.block_sizes
        || given.block_dims != expected.block_dims || given.offset != expected.offset)
        return false;
    for (std::size_t dim = 0; dim < given.dims.size(); ++dim) {
        if (!fits(expected.dims[dim], given.dims[dim])) return false;
        const bool has_stride =
            dim < given.strides.size() && given.dims[dim] > 1 && !given.is_empty();
        if (has_stride && !fits(expected.strides[dim], given.strides[dim])) return false;
    }
    return true;
}

void check_tensor(const Call &call, const Slot &slot, const Layout &given) {
    const Layout &expected = slot.expected;
    if (expected.is_runtime ? fits_runtime_layout(expected, given) : same_layout(expected, given))
        return;
    std::string complaint = "must be " + describe(expected) + ", but is " + describe(given);
    if (describe(expected) == describe(given))
        complaint += ", and the two differ in padding, compensation or packing";
    if (given.dims == expected.dims) complaint += "; convert it with mem.to(expected_md)";
    if (!expected.is_runtime && given.parts[0].reach >= expected.parts[0].reach)
        complaint += "; to reuse its bytes as they are, pass memory(expected_md, engine, mem)";
    call.refuse(slot.key, complaint);
}

// The table's extents in the order of storage, without those of size 1.
Dims table_shape(const Call &call, const Values &values) {
    const Slot *source = call.signature.find(values.source);
    if (!source) return {};
    const Argument *given = call.signature.is_runtime ? call.find(values.source) : nullptr;
    Dims dims = dims_of_table(values, given ? given->layout().dims : source->expected.dims);
    if (values.is_channels_last && dims.size() > 2)
        std::rotate(dims.begin() + 1, dims.begin() + 2, dims.end());
    dims.erase(std::remove(dims.begin(), dims.end(), 1), dims.end());
    return dims;
}

// The sizes of a row-major table's cell, row, plane and so on, up to the whole.
std::set<dnnl_dim_t> spans_of(const Dims &shape) {
    std::set<dnnl_dim_t> spans{1};
    dnnl_dim_t span = 1;
    for (auto size = shape.rbegin(); size != shape.rend(); ++size) spans.insert(span *= *size);
    return spans;
}

// oneDNN reads a table as one run of values, so programs pass it flat, or with dimensions of size
// 1, or transposed with strides to match. Rows of another length betray another order.
bool holds_table(const Layout &given, const Dims &shape) {
    if (std::count(shape.begin(), shape.end(), 0) != 0) return given.is_empty();
    if (!given.is_plain() || !given.is_dense() || given.offset != 0 || given.is_empty())
        return false;
    Dims stored;
    for (const Layout::Axis &axis : given.axes) stored.push_back(axis.size);
    const auto wanted = spans_of(shape), found = spans_of(stored);
    return *wanted.rbegin() == *found.rbegin()
           && (std::includes(wanted.begin(), wanted.end(), found.begin(), found.end())
               || std::includes(found.begin(), found.end(), wanted.begin(), wanted.end()));
}

bool fits_values(const Call &call, const Values &values, const Layout &given) {
    if (given.type != values.type) return false;
    if (values.is_host_scalar) return given.format == Layout::Format::host_scalar;
    return holds_table(given, table_shape(call, values));
}

bool fits_bytes(const Layout &expected, const Layout &given) {
    return given.is_dense() && given.parts[0].size >= expected.parts[0].size && given.offset == 0;
}

}  // namespace

std::string describe_expected(const Call &call, const Slot &slot) {
    if (slot.kind == Slot::Kind::tensor) return describe(slot.expected);
    if (slot.kind == Slot::Kind::bytes)
        return "at least " + to_string(slot.expected.parts[0].size) + " contiguous bytes";
    const std::string type = dnnl_dt2str(slot.values.type);
    if (slot.values.is_host_scalar) return "a host scalar of " + type;
    const Dims shape = table_shape(call, slot.values);
    if (shape.empty()) return "a memory of one " + type + " value";
    return "contiguous " + type + " values stored as " + describe(shape) + " (mask "
           + to_string(slot.values.mask) + " of " + call.signature.name_of(slot.values.source)
           + ")";
}

void check_fit(const Call &call, const Slot &slot, const Layout &given) {
    if (slot.kind == Slot::Kind::tensor) return check_tensor(call, slot, given);
    if (slot.kind == Slot::Kind::bytes ? fits_bytes(slot.expected, given)
                                       : fits_values(call, slot.values, given))
        return;
    call.refuse(slot.key,
                "must be " + describe_expected(call, slot) + ", but is " + describe(given));
}

}  // namespace dnnl::guards
