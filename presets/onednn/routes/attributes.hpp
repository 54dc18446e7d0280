// Takes an attribute apart and puts it together again, since oneDNN cannot remove any part of one.
#pragma once

#include "operation.hpp"

namespace dnnl::routes {

// Their operands are left for the caller to add.
std::vector<PostOp> read_post_ops(const primitive_attr &attr);

// `tables` are those that the attribute has.
primitive_attr without_tables_and_post_ops(const primitive_attr &attr,
                                           const guards::Tables &tables);

primitive_attr whole_attribute(const Operation &op);

}  // namespace dnnl::routes
