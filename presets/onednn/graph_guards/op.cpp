// Describing an op.
#include <array>

#include "logical_tensor.hpp"

namespace dnnl::graph_guards {
namespace {

// In the order of Attribute's alternatives.
constexpr std::array type_names{"a float",        "a list of floats", "an int",
                                "a list of ints", "a bool",           "a str"};

// The header numbers the attributes in one range for each type.
std::size_t type_of(op::attr name) {
    constexpr std::array starts{op::attr::scales, op::attr::axis, op::attr::axes,
                                op::attr::exclude_pad, op::attr::auto_broadcast};
    return std::upper_bound(starts.begin(), starts.end(), name) - starts.begin();
}

// Python picks the overload by the value, so `0` for a float arrives as an int.
Attribute widened(Attribute value, std::size_t wanted) {
    if (const Dim *number = std::get_if<Dim>(&value); number && wanted == 0) return float(*number);
    if (const Dims *list = std::get_if<Dims>(&value); list && wanted == 1)
        return std::vector<float>(list->begin(), list->end());
    return value;
}

void check_range(op::attr name, const Attribute &value) {
    constexpr Dim most = INT32_MAX / 4;  // kernels add these up in `int`
    switch (name) {
    case op::attr::groups: return expect_within("value", std::get<Dim>(value), 1, most);
    case op::attr::strides:
    case op::attr::dilations:
    case op::attr::kernel:
    case op::attr::sizes: return expect_within("value", std::get<Dims>(value), 1, most);
    case op::attr::pads_begin:
    case op::attr::pads_end:  // oneDNN refuses negative ones, unless auto_pad replaces them
        return expect_within("value", std::get<Dims>(value), -most, most);
    case op::attr::output_padding: return expect_within("value", std::get<Dims>(value), 0, most);
    case op::attr::src_shape:
    case op::attr::dst_shape:
    case op::attr::weights_shape:
    case op::attr::shape:
        if (const Dims &dims = std::get<Dims>(value); dims.size() > DNNL_MAX_NDIMS)
            refuse("value", text("at most ", DNNL_MAX_NDIMS, " dimensions"), dims);
        return;
    default: return;
    }
}

void store(op &target, op::attr name, const Attribute &value) {
    std::visit([&](const auto &held) { target.set_attr(name, held); }, value);
}

void note(const op &self, LogicalTensors OpNotes::*side, const char *name,
          const LogicalTensors &tensors) {
    for (const logical_tensor &lt : tensors) expect_usable(name, lt);
    if (const auto notes = notes_of<OpNotes>(self)) {
        LogicalTensors &noted = (*notes).*side;
        noted.insert(noted.end(), tensors.begin(), tensors.end());
    }
}

}  // namespace

op OpNotes::rebuild() const {
    op made(id, kind, inputs, outputs, name);
    for (const auto &[key, value] : attributes) store(made, key, value);
    return made;
}

void note_op(op &self, std::size_t id, op::kind kind, const std::string &name) {
    if (kind == op::kind::LastSymbol) refuse("akind", "a kind of op", "the end marker");
    attach(self, std::make_shared<OpNotes>(OpNotes{id, kind, name}));
}

void note_inputs(const op &self, const LogicalTensors &inputs) {
    note(self, &OpNotes::inputs, "input", inputs);
}

void note_outputs(const op &self, const LogicalTensors &outputs) {
    note(self, &OpNotes::outputs, "output", outputs);
}

op &set_attr(op &self, op::attr name, Attribute value) {
    constexpr int end_marker = 0xFF;  // which early releases do not name
    if (name == op::attr::undef || int(name) >= end_marker)
        refuse("name", "an attribute", "a marker");
    const std::size_t wanted = type_of(name);
    value = widened(std::move(value), wanted);
    if (value.index() != wanted)
        refuse("value", text(type_names[wanted], " for this attribute"), type_names[value.index()]);
    check_range(name, value);
    store(self, name, value);
    if (const auto notes = notes_of<OpNotes>(self)) notes->attributes[name] = std::move(value);
    return self;
}

}  // namespace dnnl::graph_guards
