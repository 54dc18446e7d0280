// Makes the primitive descriptor of an operation, through the C API.
#include "../native/release.hpp"
#include "../workarounds/idle_strides.hpp"
#include "attributes.hpp"
#include "choosing.hpp"

namespace dnnl::routes {
namespace {

workarounds::Role role_of(int key) {
    using workarounds::Role;
    if (key == DNNL_ARG_SRC || key == DNNL_ARG_DIFF_SRC) return Role::source;
    if (key == DNNL_ARG_DST || key == DNNL_ARG_DIFF_DST) return Role::result;
    return is_weights(key) ? Role::weights : Role::other;
}

// Each tensor under its key, or null.
class Descs {
public:
    explicit Descs(const Operation &op) {
        const memory::desc &result =
            op.tensors.at(op.has(DNNL_ARG_DST) ? DNNL_ARG_DST : DNNL_ARG_DIFF_DST).md;
        for (const auto &[key, tensor] : op.tensors)
            all_.emplace(key,
                         workarounds::with_strides_for(op.kind, role_of(key), tensor.md, result));
        if (op.between_convolutions) all_[DNNL_ARG_DST] = op.between_convolutions;
    }

    const_dnnl_memory_desc_t operator[](int key) const {
        const auto found = all_.find(key);
        return found == all_.end() ? nullptr : found->second.get();
    }

    std::vector<const_dnnl_memory_desc_t> sources() const {
        std::vector<const_dnnl_memory_desc_t> found;
        while (const auto next = (*this)[DNNL_ARG_MULTIPLE_SRC + found.size()])
            found.push_back(next);
        return found;
    }

private:
    std::map<int, memory::desc> all_;
};

// What the functions of the C API have in common.
struct Request {
    const Operation &op;
    Descs md;
    const_dnnl_primitive_attr_t attr;
    const_dnnl_primitive_desc_t hint;
    dnnl_primitive_desc_t made = nullptr;

    template <class Create, class... Arguments>
    void forward(Create create, Arguments... arguments) {
        create(&made, op.engine.get(), arguments..., attr);
    }
    template <class Create, class... Arguments>
    void backward(Create create, Arguments... arguments) {
        create(&made, op.engine.get(), arguments..., hint, attr);
    }

    dnnl_data_type_t scale_type() const {
        for (const int key : {DNNL_ARG_SCALE, DNNL_ARG_SHIFT, DNNL_ARG_DIFF_SHIFT})
            if (op.has(key)) return op[key].type;
        return dnnl_f32;
    }
    dnnl_data_type_t scale_gradient_type() const {
        for (const int key : {DNNL_ARG_DIFF_SCALE, DNNL_ARG_DIFF_SHIFT})
            if (op.has(key)) return op[key].type;
        return scale_type();
    }

    void convolution();
    void rnn();
    void forward_pass();
    void backward_pass();
};

void Request::convolution() {
    const bool is_transposed = op.kind == dnnl_deconvolution;
    const auto *strides = op.strides.data(), *dilations = op.dilations.data();
    const auto *left = op.padding_l.data(), *right = op.padding_r.data();
    if (op.prop_kind == dnnl_backward_data)
        backward(is_transposed ? dnnl_deconvolution_backward_data_primitive_desc_create
                               : dnnl_convolution_backward_data_primitive_desc_create,
                 op.algorithm, md[DNNL_ARG_DIFF_SRC], md[DNNL_ARG_WEIGHTS], md[DNNL_ARG_DIFF_DST],
                 strides, dilations, left, right);
    else if (op.is_backward())
        backward(is_transposed ? dnnl_deconvolution_backward_weights_primitive_desc_create
                               : dnnl_convolution_backward_weights_primitive_desc_create,
                 op.algorithm, md[DNNL_ARG_SRC], md[DNNL_ARG_DIFF_WEIGHTS], md[DNNL_ARG_DIFF_BIAS],
                 md[DNNL_ARG_DIFF_DST], strides, dilations, left, right);
    else
        forward(is_transposed ? dnnl_deconvolution_forward_primitive_desc_create
                              : dnnl_convolution_forward_primitive_desc_create,
                op.prop_kind, op.algorithm, md[DNNL_ARG_SRC], md[DNNL_ARG_WEIGHTS],
                md[DNNL_ARG_BIAS], md[DNNL_ARG_DST], strides, dilations, left, right);
}

void Request::rnn() {
    // A backward pass takes each tensor a second time, as a gradient.
    constexpr int gradient = DNNL_ARG_DIFF_SRC - DNNL_ARG_SRC;
    const auto make = [&](auto create_forward, auto create_backward, auto head, auto tail,
                          auto... keys) {
        const auto call = [&](auto method, auto create, auto descs) {
            std::apply([&](auto... all) { method(create, op.prop_kind, all...); },
                       std::tuple_cat(head, descs, tail));
        };
        if (op.is_backward())
            call([&](auto... all) { backward(all...); }, create_backward,
                 std::tuple(md[keys]..., md[keys + gradient]...));
        else call([&](auto... all) { forward(all...); }, create_forward, std::tuple(md[keys]...));
    };
    const std::tuple direction(op.direction);
    const std::tuple flags(op.flags);
    const auto gru = [&](auto create_forward, auto create_backward, auto head, auto tail,
                         auto... attention) {
        make(create_forward, create_backward, head, tail, DNNL_ARG_SRC_LAYER, DNNL_ARG_SRC_ITER,
             attention..., DNNL_ARG_WEIGHTS_LAYER, DNNL_ARG_WEIGHTS_ITER, DNNL_ARG_BIAS,
             DNNL_ARG_DST_LAYER, DNNL_ARG_DST_ITER);
    };
    switch (op.algorithm) {
    case dnnl_vanilla_rnn:
        return gru(dnnl_vanilla_rnn_forward_primitive_desc_create,
                   dnnl_vanilla_rnn_backward_primitive_desc_create,
                   std::tuple(op.activation, op.direction),
                   std::tuple(op.flags, op.alpha, op.beta));
    case dnnl_vanilla_gru:
        return gru(dnnl_gru_forward_primitive_desc_create, dnnl_gru_backward_primitive_desc_create,
                   direction, flags);
    case dnnl_lbr_gru:
        return gru(dnnl_lbr_gru_forward_primitive_desc_create,
                   dnnl_lbr_gru_backward_primitive_desc_create, direction, flags);
    case dnnl_vanilla_augru:
        return gru(dnnl_augru_forward_primitive_desc_create,
                   dnnl_augru_backward_primitive_desc_create, direction, flags,
                   DNNL_ARG_AUGRU_ATTENTION);
    case dnnl_lbr_augru:
        return gru(dnnl_lbr_augru_forward_primitive_desc_create,
                   dnnl_lbr_augru_backward_primitive_desc_create, direction, flags,
                   DNNL_ARG_AUGRU_ATTENTION);
    default:
        return make(dnnl_lstm_forward_primitive_desc_create,
                    dnnl_lstm_backward_primitive_desc_create, direction, flags, DNNL_ARG_SRC_LAYER,
                    DNNL_ARG_SRC_ITER, DNNL_ARG_SRC_ITER_C, DNNL_ARG_WEIGHTS_LAYER,
                    DNNL_ARG_WEIGHTS_ITER, DNNL_ARG_WEIGHTS_PEEPHOLE, DNNL_ARG_WEIGHTS_PROJECTION,
                    DNNL_ARG_BIAS, DNNL_ARG_DST_LAYER, DNNL_ARG_DST_ITER, DNNL_ARG_DST_ITER_C);
    }
}

void Request::forward_pass() {
    const auto src = md[DNNL_ARG_SRC], weights = md[DNNL_ARG_WEIGHTS], dst = md[DNNL_ARG_DST];
    const auto pass = op.prop_kind;
    const auto sources = md.sources();
    switch (op.kind) {
    case dnnl_reorder:
        dnnl_reorder_primitive_desc_create(&made, src, op.engine.get(), dst, op.engine.get(), attr);
        return;
    case dnnl_concat:
        return forward(dnnl_concat_primitive_desc_create, dst, sources.size(), op.axis,
                       sources.data());
    case dnnl_sum:
        return forward(dnnl_sum_primitive_desc_create, dst, sources.size(), op.scales.data(),
                       sources.data());
    case dnnl_binary:
#if ONEDNN_AT_LEAST(3, 7)
        if (op.has(DNNL_ARG_SRC_2))
            return forward(dnnl_binary_primitive_desc_create_v2, op.algorithm, src,
                           md[DNNL_ARG_SRC_1], md[DNNL_ARG_SRC_2], dst);
#endif
        return forward(dnnl_binary_primitive_desc_create, op.algorithm, src, md[DNNL_ARG_SRC_1],
                       dst);
    case dnnl_matmul:
        return forward(dnnl_matmul_primitive_desc_create, src, weights, md[DNNL_ARG_BIAS], dst);
    case dnnl_reduction:
        return forward(dnnl_reduction_primitive_desc_create, op.algorithm, src, dst, op.p,
                       op.epsilon);
    case dnnl_inner_product:
        return forward(dnnl_inner_product_forward_primitive_desc_create, pass, src, weights,
                       md[DNNL_ARG_BIAS], dst);
    case dnnl_shuffle:
        return forward(dnnl_shuffle_forward_primitive_desc_create, pass, src, dst, op.axis,
                       op.size);
    case dnnl_eltwise:
        return forward(dnnl_eltwise_forward_primitive_desc_create, pass, op.algorithm, src, dst,
                       op.alpha, op.beta);
    case dnnl_softmax:
        return forward(dnnl_softmax_forward_primitive_desc_create, pass, op.algorithm, src, dst,
                       op.axis);
    case dnnl_pooling:
        return forward(dnnl_pooling_forward_primitive_desc_create, pass, op.algorithm, src, dst,
                       op.strides.data(), op.window.data(), op.dilations.data(),
                       op.padding_l.data(), op.padding_r.data());
    case dnnl_prelu:
        return forward(dnnl_prelu_forward_primitive_desc_create, pass, src, weights, dst);
    case dnnl_lrn:
        return forward(dnnl_lrn_forward_primitive_desc_create, pass, op.algorithm, src, dst,
                       op.size, op.alpha, op.beta, op.k);
    case dnnl_resampling:
        return forward(dnnl_resampling_forward_primitive_desc_create, pass, op.algorithm, nullptr,
                       src, dst);
    case dnnl_batch_normalization:
        return forward(dnnl_batch_normalization_forward_primitive_desc_create, pass, src, dst,
                       op.epsilon, op.flags);
    case dnnl_layer_normalization:
#if ONEDNN_AT_LEAST(3, 4)
        return forward(dnnl_layer_normalization_forward_primitive_desc_create_v2, pass, src, dst,
                       md[DNNL_ARG_VARIANCE], scale_type(), op.epsilon, op.flags);
#else
        return forward(dnnl_layer_normalization_forward_primitive_desc_create, pass, src, dst,
                       md[DNNL_ARG_VARIANCE], op.epsilon, op.flags);
#endif
#if ONEDNN_AT_LEAST(3, 3)
    case dnnl_group_normalization:
        return forward(dnnl_group_normalization_forward_primitive_desc_create, pass, src, dst,
                       op.size, op.epsilon, op.flags);
#endif
    default: return;
    }
}

void Request::backward_pass() {
    const auto src = md[DNNL_ARG_SRC], weights = md[DNNL_ARG_WEIGHTS];
    const auto diff_src = md[DNNL_ARG_DIFF_SRC], diff_dst = md[DNNL_ARG_DIFF_DST];
    switch (op.kind) {
    case dnnl_inner_product:
        if (op.prop_kind == dnnl_backward_data)
            return backward(dnnl_inner_product_backward_data_primitive_desc_create, diff_src,
                            weights, diff_dst);
        return backward(dnnl_inner_product_backward_weights_primitive_desc_create, src,
                        md[DNNL_ARG_DIFF_WEIGHTS], md[DNNL_ARG_DIFF_BIAS], diff_dst);
    case dnnl_shuffle:
        return backward(dnnl_shuffle_backward_primitive_desc_create, diff_src, diff_dst, op.axis,
                        op.size);
    case dnnl_eltwise:
        return backward(dnnl_eltwise_backward_primitive_desc_create, op.algorithm, diff_src,
                        diff_dst, src ? src : md[DNNL_ARG_DST], op.alpha, op.beta);
    case dnnl_softmax:
        return backward(dnnl_softmax_backward_primitive_desc_create, op.algorithm, diff_src,
                        diff_dst, md[DNNL_ARG_DST], op.axis);
    case dnnl_pooling:
        return backward(dnnl_pooling_backward_primitive_desc_create, op.algorithm, diff_src,
                        diff_dst, op.strides.data(), op.window.data(), op.dilations.data(),
                        op.padding_l.data(), op.padding_r.data());
    case dnnl_prelu:
        return backward(dnnl_prelu_backward_primitive_desc_create, src, weights, diff_src,
                        md[DNNL_ARG_DIFF_WEIGHTS], diff_dst);
    case dnnl_lrn:
        return backward(dnnl_lrn_backward_primitive_desc_create, op.algorithm, diff_src, diff_dst,
                        src, op.size, op.alpha, op.beta, op.k);
    case dnnl_resampling:
        return backward(dnnl_resampling_backward_primitive_desc_create, op.algorithm, nullptr,
                        diff_src, diff_dst);
    case dnnl_batch_normalization:
        return backward(dnnl_batch_normalization_backward_primitive_desc_create, op.prop_kind,
                        diff_src, diff_dst, src, op.epsilon, op.flags);
    case dnnl_layer_normalization:
#if ONEDNN_AT_LEAST(3, 4)
        return backward(dnnl_layer_normalization_backward_primitive_desc_create_v2, op.prop_kind,
                        diff_src, diff_dst, src, md[DNNL_ARG_VARIANCE], scale_gradient_type(),
                        scale_type(), op.epsilon, op.flags);
#else
        return backward(dnnl_layer_normalization_backward_primitive_desc_create, op.prop_kind,
                        diff_src, diff_dst, src, md[DNNL_ARG_VARIANCE], op.epsilon, op.flags);
#endif
#if ONEDNN_AT_LEAST(3, 3)
    case dnnl_group_normalization:
        return backward(dnnl_group_normalization_backward_primitive_desc_create, op.prop_kind,
                        diff_src, diff_dst, src, op.size, op.epsilon, op.flags);
#endif
    default: return;
    }
}

}  // namespace

primitive_desc_base first_implementation(const Operation &op, const primitive_desc_base &hint) {
    const primitive_attr attr = whole_attribute(op);
    Request request{op, Descs(op), attr.get(), hint.get(/*allow_empty=*/true)};
    if (op.kind == dnnl_convolution || op.kind == dnnl_deconvolution) request.convolution();
    else if (op.kind == dnnl_rnn) request.rnn();
    else if (op.is_backward()) request.backward_pass();
    else request.forward_pass();
    primitive_desc_base pd;
    if (request.made) pd.reset(request.made);
    return pd;
}

}  // namespace dnnl::routes
