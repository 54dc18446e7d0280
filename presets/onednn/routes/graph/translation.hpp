// Describes a graph op and its post-ops as a primitive.
#pragma once

#include <optional>

#include "subgraph.hpp"

namespace dnnl::graph_routes {

// Whatever tensor the ops use gets a place in the route, whose steps may also prepare some.
class Translation {
public:
    Translation(Route &route, Subgraph graph, const OpNotes &op);

    // Nothing for an op that has no translation.
    std::optional<routes::Operation> operation();

private:
    using Operation = routes::Operation;

    // translation.cpp
    std::optional<Operation> base();
    Operation from_source(dnnl_primitive_kind_t kind, dnnl_alg_kind_t algorithm);
    Operation binary(dnnl_alg_kind_t algorithm);
    std::optional<Operation> matmul();
    Operation prelu();
    Operation quantization();
    Operation dequantization_by_channel(const logical_tensor &scales,
                                        const logical_tensor &zero_points);

    routes::Tensor as_given(const logical_tensor &named, std::size_t rank);
    routes::Tensor data(const logical_tensor &named);  // with an image's channels second
    routes::Tensor bias_of(const OpNotes &bias_add);
    routes::Tensor matrices(std::size_t input, op::attr transpose);
    routes::Tensor table(const logical_tensor &named, dnnl_data_type_t type);

    // translation_images.cpp
    bool is_on_images() const;
    std::optional<Operation> image_operation();
    Operation convolution();
    Operation pooling();
    std::optional<Operation> resampling();
    routes::Tensor filters(const logical_tensor &named, bool is_transposed);
    void set_window(Operation &made, const Dims &source, const Dims &kernel, bool is_transposed);

    Route &route_;
    Subgraph graph_;
    const OpNotes &op_;
    std::vector<OpNotes> post_ops_;
    logical_tensor result_;
    std::size_t rank_;  // of the result
};

}  // namespace dnnl::graph_routes
