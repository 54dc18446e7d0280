#include "arrays.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include <bindweed/bindweed.hpp>
#include <bindweed/casters/tuples.hpp>

namespace dnnl::guards {
namespace {

using bindweed::Array;
using bindweed::refusal;

const char *const copy_it = "; copy it with np.ascontiguousarray(array) or tensor.contiguous()";
const char *const pass_it_flat =
    ", or, if its bytes are in the descriptor's order already, pass it flat (array.reshape(-1))";

// A data type's names in oneDNN and in NumPy, and its number if a memory can have it.
struct Element {
    std::string name, dtype;
    int number;
};

// The table is in elements.py. No static's guard may be held while Python runs.
const Element *find_element(std::string Element::*key, std::string_view wanted) {
    using Rows = std::vector<std::tuple<std::string, std::string, int>>;
    static std::atomic<const std::vector<Element> *> table;
    if (!table) {
        bindweed::Slot slot;
        bindweed::Call call;
        call.slot = &slot;
        const auto rows =
            bindweed::python::call(bindweed::python::import("dnnl._extras.elements", "table"), {});
        std::vector<Element> all;
        for (const auto &[name, dtype, number] : bindweed::Caster<Rows>::load(rows, call))
            all.push_back({name, dtype, number});
        table = new std::vector(std::move(all));
    }
    for (const Element &each : *table)
        if (each.*key == wanted) return &each;
    return nullptr;
}

std::string dtype_of(dnnl_data_type_t type) {
    const Element *found = find_element(&Element::name, name_of(type));
    return found ? found->dtype : "bytes";
}

bool has_zero(const Dims &dims) { return std::count(dims.begin(), dims.end(), 0) != 0; }

// Whether there are as many places from the first item to the last as there are items.
bool is_dense(const Dims &dims, const Dims &strides) {
    dnnl_dim_t places = 1, items = 1;
    for (std::size_t axis = 0; axis < dims.size(); ++axis)
        places += (dims[axis] - 1) * strides[axis], items *= dims[axis];
    return items == 0 || places == items;
}

[[noreturn]] void refuse_strides(const Array &array, const Dims &strides, dnnl_dim_t stride) {
    const char *fault = stride < 0    ? "a negative stride"
                        : stride == 0 ? "a zero stride (a broadcast)"
                                      : "overlapping or interleaved strides";
    throw refusal(std::string("oneDNN cannot describe ") + fault + ": the array has shape "
                  + describe(array.shape) + " and strides " + describe(strides) + " in items"
                  + copy_it);
}

// In items. Those of the axes of length 1 are mended: they are arbitrary, but kernels look at them.
Dims strides_in(const Array &array) {
    const Dims &shape = array.shape;
    Dims strides(shape.size());
    bool is_row_major = true;
    dnnl_dim_t dense = 1;
    for (std::size_t axis = shape.size(); axis--; dense *= std::max<dnnl_dim_t>(shape[axis], 1)) {
        strides[axis] = dense;
        if (shape[axis] < 2 || array.strides[axis] == dense * array.item_size) continue;
        if (array.strides[axis] % array.item_size)
            throw refusal("the array's strides " + describe(array.strides) + " are not whole items"
                          + copy_it);
        is_row_major = false;
    }
    if (is_row_major || has_zero(shape)) return strides;

    std::vector<std::pair<dnnl_dim_t, dnnl_dim_t>> steps;
    steps.reserve(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        strides[axis] = array.strides[axis] / array.item_size;
        if (shape[axis] > 1) steps.emplace_back(strides[axis], shape[axis]);
    }
    std::sort(steps.begin(), steps.end());
    dnnl_dim_t extent = 1;
    for (const auto &[stride, length] : steps) {
        if (stride < extent) refuse_strides(array, strides, stride);
        extent = stride * length;
    }
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const auto ends_there = [&](auto step) {
            return step.first * step.second == strides[axis];
        };
        if (shape[axis] == 1 && strides[axis] != 1
            && std::none_of(steps.begin(), steps.end(), ends_there))
            strides[axis] = extent;
    }
    return strides;
}

void refuse_unpacked(dnnl_data_type_t type) {
    if (bits_of(type) >= 8) return;
    throw refusal(std::string("oneDNN packs two ") + name_of(type)
                  + " in a byte, and the array has one; memory.copy_of(array, engine) packs them");
}

dnnl_data_type_t type_for(const Array &array) {
    if (array.dtype.empty())
        bindweed::python::mismatch("an array (a buffer or a DLPack object)", array.owner);
    const Element *element = find_element(&Element::dtype, array.dtype);
    if (!element || !element->number)
        throw refusal("oneDNN memory has no data type for " + array.dtype
                      + "; convert the array, as with array.astype(np.float32)");
    return dnnl_data_type_t(element->number);
}

memory::desc described(const Dims &shape, dnnl_data_type_t type, const Dims &strides) {
    if (shape.size() > DNNL_MAX_NDIMS)
        throw refusal("expected at most " + std::to_string(DNNL_MAX_NDIMS) + " dimensions, got "
                      + std::to_string(shape.size()));
    // No dims would mean no tensor, so a scalar becomes a vector of one.
    if (shape.empty()) return {Dims{1}, memory::data_type(type), Dims{1}};
    return {shape, memory::data_type(type), strides};
}

// Whether the layout is a submemory, and the array a whole tensor that it can be part of.
bool is_parent(const Dims &shape, const Dims &strides, const Layout &layout) {
    if (shape.size() != layout.dims.size() || !is_dense(shape, strides)) return false;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        if (shape[axis] < layout.dims[axis]
            || (shape[axis] != 1 && strides[axis] != layout.strides[axis]))
            return false;
    return layout.offset > 0 || !is_dense(layout.dims, layout.strides);
}

Dims of_long_axes(const Dims &dims, const Dims &values) {
    Dims kept;
    for (std::size_t axis = 0; axis < dims.size(); ++axis)
        if (dims[axis] != 1) kept.push_back(values[axis]);
    return kept;
}

void check_steps(const Dims &shape, const Dims &strides, const Layout &layout) {
    if ((shape == layout.dims && strides == layout.strides) || is_parent(shape, strides, layout))
        return;
    if (of_long_axes(shape, shape) != of_long_axes(layout.dims, layout.dims))
        throw refusal("expected an array of shape " + describe(layout.dims) + ", got "
                      + describe(shape) + "; transpose or reshape it to the descriptor's dims"
                      + pass_it_flat);
    if (of_long_axes(shape, strides) != of_long_axes(layout.dims, layout.strides)
        && !has_zero(shape))
        throw refusal("expected an array with strides " + describe(layout.strides)
                      + " in items, got " + describe(strides)
                      + "; memory.from_array(array, engine) takes it as it is, and .to(md) on that "
                        "reorders it");
}

// For bytes that each hold two neighbours along the last axis, the first in the low bits.
void check_packed_rows(const Dims &shape, const Dims &strides, const Layout &layout) {
    bool has_rows = layout.is_plain() && layout.offset == 0 && layout.strides.back() == 1
                    && layout.dims.back() % 2 == 0;
    Layout rows = layout;
    for (std::size_t axis = 0; has_rows && axis + 1 < rows.dims.size(); ++axis) {
        has_rows = rows.dims[axis] == 1 || rows.strides[axis] % 2 == 0;
        rows.strides[axis] /= 2;
    }
    if (!has_rows)
        throw refusal("packed rows need a last axis that is contiguous and even in length, but md is "
                      + describe(layout) + "; make the memory in the order that the bytes have, or with "
                      "memory.copy_of(values, engine), and call .to(format_tag) on that" + pass_it_flat);
    rows.dims.back() /= 2;
    if (of_long_axes(shape, shape) != of_long_axes(rows.dims, rows.dims))
        throw refusal("expected packed uint8 of shape " + describe(rows.dims) + " for "
                      + describe(layout) + ", got " + describe(shape)
                      + "; for one value in each byte, use memory.copy_of(array.astype(ml_dtypes."
                      + dtype_of(layout.type) + "), engine)");
    if (of_long_axes(shape, strides) != of_long_axes(rows.dims, rows.strides) && !has_zero(shape))
        throw refusal("expected packed uint8 with strides " + describe(rows.strides) + ", got "
                      + describe(strides) + copy_it);
}

void check_items(const Array &array, const Layout &layout) {
    const Dims strides = strides_in(array);
    if (layout.format == Layout::Format::none) return;  // an absent tensor reads nothing
    const bool is_flat = array.shape.size() <= 1 && is_dense(array.shape, strides);
    // Flat uint8 is bytes, unless it is a typed array that looks like the tensor in another type.
    if (is_flat && array.dtype == std::string_view("uint8")
        && (!array.has_dtype || array.shape != layout.dims))
        return;
    if (layout.is_packed() && array.dtype == std::string_view("uint8") && !is_flat)
        return check_packed_rows(array.shape, strides, layout);
    if (const std::string wanted = dtype_of(layout.type); wanted != array.dtype) {
        const std::string way_out =
            layout.is_packed()
                ? "use memory.copy_of(array.astype(ml_dtypes." + wanted + "), engine)"
                : "convert it with array.astype";
        throw refusal("expected an array of " + (layout.is_packed() ? "packed uint8" : wanted)
                      + " for data type " + name_of(layout.type) + ", got " + array.dtype + "; "
                      + way_out);
    }
    refuse_unpacked(layout.type);
    if (is_flat) return;
    if (!layout.is_plain()) {
        const bool is_blocked = layout.format == Layout::Format::strided;
        throw refusal("no array has the layout " + (is_blocked ? tag_of(layout) : "opaque")
                      + "; reorder it with memory.from_array(array, engine).to(md)" + pass_it_flat);
    }
    check_steps(array.shape, strides, layout);
}

void check_size(const Array &array, const Layout &layout) {
    const std::size_t reach = layout.parts[0].reach;
    if (!array.data || array.bytes >= reach) return;
    const std::string offset =
        ", from its offset of " + std::to_string(layout.offset) + " elements";
    throw refusal("expected at least " + std::to_string(reach) + " bytes for dims "
                  + describe(layout.dims) + " of " + name_of(layout.type)
                  + (layout.offset ? offset : "") + ", got " + std::to_string(array.bytes));
}

}  // namespace

memory::desc desc_for(const char *name, const Array &array) try {
    const dnnl_data_type_t type = type_for(array);
    const Dims strides = strides_in(array);
    refuse_unpacked(type);
    return described(array.shape, type, strides);
} catch (const refusal &why) {
    throw refusal(name + std::string(": ") + why.what());
}

memory::desc row_major_desc_for(const char *name, const Array &array) try {
    const dnnl_data_type_t type = type_for(array);
    Dims strides(array.shape.size());
    dnnl_dim_t stride = 1;
    for (std::size_t axis = strides.size(); axis--;) {
        // oneDNN wants each row of 4-bit data to start at a whole byte.
        if (bits_of(type) < 8 && stride > 1 && array.shape[axis] > 1) stride += stride % 2;
        strides[axis] = stride;
        stride *= std::max<dnnl_dim_t>(array.shape[axis], 1);
    }
    return described(array.shape, type, strides);
} catch (const refusal &why) {
    throw refusal(name + std::string(": ") + why.what());
}

void copy_items(const Array &array, char *target, const Layout &layout) {
    if (has_zero(array.shape)) return;
    const std::size_t size = array.item_size, rank = array.shape.size();
    const dnnl_dim_t length = rank ? array.shape.back() : 1, step = rank ? array.strides.back() : 0;
    const bool packs = layout.is_packed();
    const auto copy_row = [&](const char *row, std::size_t place) {
        if (!packs && step == dnnl_dim_t(size)) {
            std::memcpy(target + place * size, row, length * size);
            return;
        }
        for (dnnl_dim_t index = 0; index < length; ++index, ++place, row += step) {
            if (packs) target[place / 2] |= (*row & 15) << place % 2 * 4;
            else std::memcpy(target + place * size, row, size);
        }
    };
    const std::function<void(std::size_t, const char *, std::size_t)> copy_from =
        [&](std::size_t axis, const char *start, std::size_t place) {
            if (axis + 1 >= rank) return copy_row(start, place);
            for (dnnl_dim_t index = 0; index < array.shape[axis]; ++index)
                copy_from(axis + 1, start + index * array.strides[axis],
                          place + index * layout.strides[axis]);
        };
    copy_from(0, static_cast<const char *>(array.data), 0);
}

void check_array(const char *name, Array &array, const Layout &layout) try {
    if (!array.dtype.empty()) check_items(array, layout);
    if (array.bytes == Array::unknown) array.bytes = layout.parts[0].reach;
    check_size(array, layout);
} catch (const refusal &why) {
    throw refusal(name + std::string(": ") + why.what());
}

Layout bare_layout(dnnl_data_type_t type, const Dims &dims, const Dims &strides,
                   std::size_t reach) {
    Layout layout;
    layout.format =
        strides.size() == dims.size() ? Layout::Format::strided : Layout::Format::opaque;
    layout.type = type;
    layout.padded_dims = layout.dims = dims;
    layout.strides = strides;
    layout.parts[0] = {type, reach, reach};
    return layout;
}

}  // namespace dnnl::guards
