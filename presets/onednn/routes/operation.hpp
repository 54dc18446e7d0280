// All that a primitive descriptor is made from, as data that a workaround can read and change.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "../guards/signature.hpp"
#include "tensor.hpp"
#include "trace.hpp"

namespace dnnl::routes {

// Scales, zero points or the like.
struct Table {
    guards::Values values;
    Tensor data;
};

struct PostOp {
    static PostOp binary(dnnl_alg_kind_t algorithm, const Tensor &operand) {
        return {dnnl_binary, algorithm, {{DNNL_ARG_SRC_1, operand}}};
    }
    static PostOp eltwise(dnnl_alg_kind_t algorithm, float alpha, float beta = 0) {
        return {dnnl_eltwise, algorithm, {}, alpha, beta};
    }

    bool is_select() const { return operands.count(DNNL_ARG_SRC_2); }

    dnnl_primitive_kind_t kind;
    dnnl_alg_kind_t algorithm = dnnl_alg_kind_undef;
    std::map<int, Tensor> operands = {};             // by key, without the post-op's number
    float alpha = 0, beta = 0;                       // a sum's scale is `alpha`
    int zero_point = 0;                              // of a sum
    dnnl_data_type_t type = dnnl_data_type_undef;    // as which a sum reads the destination
    int mask = 0;                                    // of a PReLU
    dnnl_dim_t kernel = 0, stride = 0, padding = 0;  // of a depthwise convolution
};

// The parameters that are no tensors. Each kind of primitive has some of them.
struct Parameters {
    dnnl_prop_kind_t prop_kind = dnnl_forward_inference;
    dnnl_alg_kind_t algorithm = dnnl_alg_kind_undef;  // or an RNN's cell
    Dims strides, dilations, padding_l, padding_r, window;
    float alpha = 0, beta = 0, epsilon = 0, k = 0, p = 0;
    int axis = 0;
    dnnl_dim_t size = 0;  // an LRN's local size, a shuffle's group size, or a count of groups
    unsigned flags = 0;
    std::vector<float> scales;  // of a sum
    dnnl_alg_kind_t activation = dnnl_alg_kind_undef;
    dnnl_rnn_direction_t direction = dnnl_unidirectional_left2right;
};

struct Operation : Parameters {
    Operation(dnnl_primitive_kind_t kind, const dnnl::engine &engine,
              std::map<int, Tensor> tensors);

    // Borrows the layouts from the descriptor.
    Operation(const_dnnl_primitive_desc_t pd, const guards::Signature &signature,
              const guards::Origin &origin);

    dnnl_primitive_kind_t kind;
    dnnl::engine engine;
    std::map<int, Tensor> tensors;  // by key
    std::map<int, Table> tables;    // by key
    std::vector<PostOp> post_ops;
    memory::desc between_convolutions{nullptr};  // if a depthwise one is fused
    primitive_attr attr;                         // without the scales, zero points and post-ops

    // Has oneDNN choose an implementation, passing over those that are known to be faulty.
    // Returns whether there is one.
    bool describe();

    // What `describe` found.
    primitive_desc_base pd;
    primitive_desc_base hint;  // which a backward descriptor points into
    std::string kernel;        // impl_info_str()

    bool uses(std::string_view name_part) const { return kernel.find(name_part) != kernel.npos; }
    bool is_reference() const { return is_reference_kernel(kernel); }
    bool is_backward() const {
        return prop_kind != dnnl_forward_inference && prop_kind != dnnl_forward_training;
    }
    bool is_runtime() const;

    bool has(int key) const { return tensors.count(key) || tables.count(key); }
    const Layout &operator[](int key) const { return tensors.at(key).layout; }

    // The data of a forward pass, or its gradient where a backward pass has only that.
    const Layout &src() const {
        return (*this)[has(DNNL_ARG_SRC) ? DNNL_ARG_SRC : DNNL_ARG_DIFF_SRC];
    }
    const Layout &dst() const {
        return (*this)[has(DNNL_ARG_DST) ? DNNL_ARG_DST : DNNL_ARG_DIFF_DST];
    }

    // Null if there is none.
    const guards::Values *scales_of(int key) const { return table(DNNL_ARG_ATTR_SCALES | key); }
    const guards::Values *zero_points_of(int key) const {
        return table(DNNL_ARG_ATTR_ZERO_POINTS | key);
    }

    dnnl_dim_t count_of(const guards::Values &table) const;

    bool writes(int key) const;
    bool accumulates_into(int key) const;
    bool has_post_op(dnnl_primitive_kind_t post_op_kind) const;

    // The operands of binary post-ops, and the slopes of PReLUs with their dimensions.
    std::vector<Layout> operands() const;

    template <class Test> bool any_operand(const Test &test) const {
        const std::vector<Layout> all = operands();
        return std::any_of(all.begin(), all.end(), test);
    }

    // Calls `visit(key, tensor)` for each tensor, and each operand of a post-op.
    template <class Visit> void for_each_tensor(const Visit &visit) const {
        for (const auto &[key, tensor] : tensors) visit(key, tensor);
        for (std::size_t index = 0; index < post_ops.size(); ++index)
            for (const auto &[key, operand] : post_ops[index].operands)
                visit(DNNL_ARG_ATTR_MULTIPLE_POST_OP(int(index)) | key, operand);
    }

    // Every argument of `execute`, by key.
    std::map<int, Tensor> arguments() const;

private:
    const guards::Values *table(int key) const {
        const auto found = tables.find(key);
        return found == tables.end() ? nullptr : &found->second.values;
    }
};

inline bool has_isa(dnnl_cpu_isa_t isa) { return (dnnl_get_effective_cpu_isa() & isa) == isa; }

// Whether the key is that of weights or of their gradient. A bias does not count.
inline bool is_weights(int key) {
    const int forward_key = key & ~(DNNL_ARG_DIFF_WEIGHTS ^ DNNL_ARG_WEIGHTS);
    return forward_key >= DNNL_ARG_WEIGHTS_0 && forward_key <= DNNL_ARG_WEIGHTS_3;
}

// The slopes of a PReLU post-op, which are stored with the channels last.
Tensor slopes_of(const PostOp &prelu, const Dims &result_dims);

}  // namespace dnnl::routes
