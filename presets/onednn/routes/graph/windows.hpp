// The padding of an op that slides a window over an image.
#pragma once

#include "subgraph.hpp"

namespace dnnl::graph_routes {

struct Padding {
    Dims before, after;
};

Dims spatial_dims(const OpNotes &op, const Dims &data_dims);
Dims kernel_dims(const OpNotes &op, const Dims &weights_dims);

// With `auto_pad` worked out. Only a window that is not transposed has use for `source`.
Padding padding_of(const OpNotes &op, const Dims &source, const Dims &kernel, bool is_transposed);

// Replaces `auto_pad` by the padding that it stands for, in a backward op of ConvTranspose.
void state_padding(OpNotes &op, const Dims &weights_dims);

}  // namespace dnnl::graph_routes
