// The hooks that rules.toml names. Each refuses by throwing a bindweed::refusal.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include <bindweed/casters/array.hpp>
#include <oneapi/dnnl/dnnl_graph.hpp>

namespace dnnl::graph_guards {

using graph::compiled_partition;
using graph::logical_tensor;
using graph::op;
using graph::partition;
using graph::tensor;
using LogicalTensors = std::vector<logical_tensor>;

// logical_tensor.cpp
logical_tensor unset_logical_tensor();
void check_stride_count(const logical_tensor::dims &dims, const logical_tensor::dims &strides);
void check_fields(const logical_tensor &self);
void check_set(const logical_tensor &self);
void check_sized(const logical_tensor &self);
void check_comparable(const logical_tensor &self, const logical_tensor &other);

// op.cpp
using Attribute = std::variant<float, std::vector<float>, std::int64_t, std::vector<std::int64_t>,
                               bool, std::string>;
void note_op(op &self, std::size_t id, op::kind kind, const std::string &name);
void note_inputs(const op &self, const LogicalTensors &inputs);
void note_outputs(const op &self, const LogicalTensors &outputs);
op &set_attr(op &self, op::attr name, Attribute value);

inline void note_input(const op &self, const logical_tensor &one) { note_inputs(self, {one}); }
inline void note_output(const op &self, const logical_tensor &one) { note_outputs(self, {one}); }
inline void note_ports(const op &self, const LogicalTensors &inputs,
                       const LogicalTensors &outputs) {
    note_inputs(self, inputs);
    note_outputs(self, outputs);
}

// graph.cpp
void note_graph(graph::graph &self);
graph::status add_op(graph::graph &self, const op &added, bool allow_exception);
void prepare_to_finalize(graph::graph &self);
std::vector<partition> get_partitions(graph::graph &self, partition::policy policy);
partition single_partition(const op &only, engine::kind kind);

// compile.cpp
compiled_partition compile(const partition &self, const LogicalTensors &inputs,
                           const LogicalTensors &outputs, const engine &target);
logical_tensor query_port(const compiled_partition &self, std::size_t id);

// execute.cpp
void execute(const compiled_partition &self, stream &queue, bindweed::Items<bindweed::Box *> inputs,
             bindweed::Items<bindweed::Box *> outputs, bindweed::Box *scratchpad = nullptr);
std::vector<op::kind> add_to_plan(bindweed::Box *plan, const compiled_partition &partition,
                                  bindweed::Items<bindweed::Box *> inputs,
                                  bindweed::Items<bindweed::Box *> outputs);

// tensor.cpp
tensor make_tensor(const logical_tensor &lt, const engine &owner, bindweed::Array &handle);
void hold_data(bindweed::Box *self, const bindweed::Array &handle);
tensor allocate_tensor(const logical_tensor &lt, const engine &owner);
tensor make_scalar(const logical_tensor &lt, bindweed::Array &scalar);
void set_data(bindweed::Box *self, bindweed::Array &handle);

// allocator.cpp
graph::allocator make_allocator(dnnl_graph_host_allocate_f allocate,
                                dnnl_graph_host_deallocate_f release);

}  // namespace dnnl::graph_guards
