// A compiled partition as a step of dnnl.plan.
#pragma once

#include <vector>

#include <oneapi/dnnl/dnnl_graph.hpp>

#include "../guards/steps.hpp"

namespace dnnl::_native {

// Gives the kinds of the partition's ops, if they are known.
std::vector<graph::op::kind> add_partition(steps &plan, const graph::compiled_partition &partition,
                                           const std::vector<graph::tensor> &inputs,
                                           const std::vector<graph::tensor> &outputs);

}  // namespace dnnl::_native
