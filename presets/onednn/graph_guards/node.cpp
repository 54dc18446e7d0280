// The checks that the shape rules of all ops are written with.
#include "shapes.hpp"

namespace dnnl::graph_guards {

const Dims &Node::expect_rank(std::size_t input, std::size_t low, std::size_t high) const {
    if (in[input].size() < low || in[input].size() > high)
        refuse(input_name(input),
               low == high ? text(low, " dimensions") : text(low, " to ", high, " dimensions"),
               in[input]);
    return in[input];
}

std::size_t Node::axis(const char *name, Dim value) const {
    const Dim rank = in[0].size();
    if (value < -rank || value >= rank) refuse(name, text("an axis of ", in[0]), value);
    return value < 0 ? value + rank : value;
}

void Node::expect_elements(std::size_t input, Dim count) const {
    if (elements(in[input]) != count)
        refuse(input_name(input), text(count, " elements"), in[input]);
}

Dims Node::output_with_elements(std::size_t output, const Dims &usual) const {
    const bool is_stated = output < declared.size() && declared[output];
    return is_stated && elements(*declared[output]) == elements(usual) ? *declared[output] : usual;
}

Dims Node::stated_output(op::attr attribute, const char *name) const {
    if (declared[0]) return *declared[0];
    const Dims dims = op.get<Dims>(attribute);
    if (dims.empty())
        refuse("output 0", text("known dimensions, or the attribute ", name), "neither");
    expect_within(name, dims, 0, INT64_MAX);
    return dims;
}

}  // namespace dnnl::graph_guards
