// Unary and binary graph ops as the post-ops of a primitive.
#pragma once

#include <optional>

#include "subgraph.hpp"

namespace dnnl::graph_routes {

// These give nothing for an op of another kind.
std::optional<routes::PostOp> as_eltwise(const OpNotes &op);
std::optional<dnnl_alg_kind_t> binary_algorithm(const OpNotes &op);

// Whether oneDNN lets the primitive of `base` take an operand that varies along this one axis.
bool takes_operand_along(const OpNotes &base, std::size_t axis, std::size_t rank);

// The ops after `base` that oneDNN's graph backend makes post-ops of its primitive, in order.
std::vector<const OpNotes *> post_ops_of(const Subgraph &graph, const OpNotes &base);

bool is_post_op(const Subgraph &graph, const OpNotes &op);

}  // namespace dnnl::graph_routes
