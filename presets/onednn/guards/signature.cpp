// Follows arg_usage() of oneDNN's primitive descriptors, which its API does not offer. In the
// main, an argument is used if query::exec_arg_md gives a descriptor for it.
#include "signature.hpp"

#include <string_view>

#include <oneapi/dnnl/dnnl.h>
#include <oneapi/dnnl/dnnl_debug.h>

#include "../workarounds/empty_dimensions.hpp"

namespace dnnl::guards {
namespace {

using Kind = Slot::Kind;

bool contains(std::string_view text, std::string_view word) { return text.find(word) != text.npos; }

class Reader {
public:
    Reader(Signature &signature, const_dnnl_primitive_desc_t pd, const Origin *origin)
        : signature_(signature), pd_(pd), origin_(origin) {
        dnnl_primitive_desc_get_attr(pd, &attr_);
        signature.kind = query(dnnl_query_primitive_kind, dnnl_undefined_primitive);
        signature.is_normalization = contains(dnnl_prim_kind2str(signature.kind), "normalization");
        prop_kind_ = query(dnnl_query_prop_kind, dnnl_forward_inference);
        signature.is_backward =
            prop_kind_ != dnnl_forward_inference && prop_kind_ != dnnl_forward_training;
    }

    void read_tensors() {
        const dnnl_primitive_kind_t kind = signature_.kind;
        if (kind == dnnl_concat || kind == dnnl_sum) {
            for (int index = 0; index < query(dnnl_query_num_of_inputs_s32, 0); ++index)
                input(DNNL_ARG_MULTIPLE_SRC + index);
            return output(DNNL_ARG_DST);
        }
        if (signature_.is_normalization) return read_normalization();

        // Eltwise describes both tensors, and reads one.
        if (kind == dnnl_eltwise && signature_.is_backward) {
            const char *name = dnnl_alg_kind2str(query(dnnl_query_alg_kind, dnnl_alg_kind_undef));
            input(contains(name, "use_dst") ? DNNL_ARG_DST : DNNL_ARG_SRC);
            input(DNNL_ARG_DIFF_DST);
            return output(DNNL_ARG_DIFF_SRC);
        }
        for (int index = 0; index < 4; ++index) {
            input(DNNL_ARG_SRC_0 + index);
            input(DNNL_ARG_WEIGHTS_0 + index);
            input(DNNL_ARG_DIFF_DST_0 + index);
            add(DNNL_ARG_DST_0 + index, /*is_output=*/!signature_.is_backward);
            output(DNNL_ARG_DIFF_SRC_0 + index);
            output(DNNL_ARG_DIFF_WEIGHTS_0 + index);
        }
        input(DNNL_ARG_BIAS);
        output(DNNL_ARG_DIFF_BIAS);
    }

    void read_workspace() {
        // An RNN's backward pass uses the workspace up.
        const bool is_rnn = signature_.kind == dnnl_rnn;
        const bool is_used = add(DNNL_ARG_WORKSPACE, is_rnn || !signature_.is_backward,
                                 is_rnn ? Kind::bytes : Kind::tensor);
        if (!is_used && signature_.is_backward) tolerate(DNNL_ARG_WORKSPACE);
    }

    void read_scratchpad(bool is_hidden) {
        dnnl_scratchpad_mode_t mode = dnnl_scratchpad_mode_library;
        dnnl_primitive_attr_get_scratchpad_mode(attr_, &mode);
        if (is_hidden || mode != dnnl_scratchpad_mode_user) return;
        if (!add(DNNL_ARG_SCRATCHPAD, true, Kind::bytes))
            tolerate(DNNL_ARG_SCRATCHPAD);  // programs pass one scratchpad to every primitive
    }

    void read_post_ops() {
        const_dnnl_post_ops_t ops;
        dnnl_primitive_attr_get_post_ops(attr_, &ops);
        for (int index = 0; index < dnnl_post_ops_len(ops); ++index) {
            const int base = DNNL_ARG_ATTR_MULTIPLE_POST_OP(index);
            const dnnl_primitive_kind_t kind = dnnl_post_ops_get_kind(ops, index);
            if (kind == dnnl_binary) {
                input(base | DNNL_ARG_SRC_1);
                if (is_select(ops, index)) input(base | DNNL_ARG_SRC_2);
            } else if (kind == dnnl_convolution) {
                input(DNNL_ARG_ATTR_POST_OP_DW | DNNL_ARG_WEIGHTS);
                input(DNNL_ARG_ATTR_POST_OP_DW | DNNL_ARG_BIAS);
            } else if (kind == dnnl_prelu) {
                Values slopes{dnnl_f32, DNNL_ARG_DST};
                dnnl_post_ops_get_params_prelu(ops, index, &slopes.mask);
                slopes.is_channels_last = true;
                add_values(base | DNNL_ARG_WEIGHTS, slopes);
            }
        }
    }

    void read_random_numbers() {
#ifdef DNNL_ARG_ATTR_DROPOUT_MASK
        output(DNNL_ARG_ATTR_DROPOUT_MASK);
#endif
#ifdef DNNL_ARG_ATTR_ROUNDING_SEED
        for (const int key : {DNNL_ARG_DST, DNNL_ARG_DIFF_SRC, DNNL_ARG_DIFF_WEIGHTS}) {
            dnnl_rounding_mode_t mode = dnnl_rounding_mode_environment;
            dnnl_primitive_attr_get_rounding(const_cast<dnnl_primitive_attr_t>(attr_), key, &mode);
            if (mode == dnnl_rounding_mode_stochastic)
                return add_values(DNNL_ARG_ATTR_ROUNDING_SEED, Values{dnnl_s32});
        }
#endif
    }

    void add_values(int key, Values values) {
        // A convolution reads any mask of its weights as one value for each output channel.
        const bool convolves =
            signature_.kind == dnnl_convolution || signature_.kind == dnnl_deconvolution;
        const bool of_weights = (values.source & ~DNNL_ARG_ATTR_POST_OP_DW) == DNNL_ARG_WEIGHTS;
        if (convolves && of_weights && values.mask != 0) {
            const int data = signature_.is_backward ? DNNL_ARG_DIFF_DST : DNNL_ARG_DST;
            const bool has_groups =
                expected(values.source).dims.size() > expected(data).dims.size();
            values.mask = has_groups ? 3 : 1;
        }
        signature_.slots.push_back({key, Kind::values, values.is_output, Layout(), values});
    }

private:
    template <class T>
    T query(dnnl_query_t what, T otherwise) const {
        T answer;
        return dnnl_primitive_desc_query(pd_, what, 0, &answer) == dnnl_success ? answer
                                                                                : otherwise;
    }

    Layout expected(int key) const {
        if (origin_ && origin_->conditions.count(key))
            return Layout(origin_->conditions.at(key).get());
        Layout layout(dnnl_primitive_desc_query_md(pd_, dnnl_query_exec_arg_md, key));
        if (origin_ && workarounds::restore_zeros(layout.dims, origin_->size_for_zero))
            layout.handle = nullptr;
        return layout;
    }

    bool add(int key, bool is_output, Kind kind = Kind::tensor) {
        return add(key, is_output, kind, expected(key));
    }

    bool add(int key, bool is_output, Kind kind, Layout layout) {
        if (layout.format == Layout::Format::none) return false;
        signature_.slots.push_back({key, kind, is_output, std::move(layout)});
        return true;
    }

    void input(int key) { add(key, false); }
    void output(int key) { add(key, true); }
    void tolerate(int key) { signature_.slots.push_back({key, Kind::tolerated}); }

    // Here the flags decide, as exec_arg_md also describes arguments that are not used.
    void read_normalization() {
        const unsigned flags = query(dnnl_query_flags, 0u);
        const bool backward = signature_.is_backward;
        const bool computes_statistics = !backward && !(flags & dnnl_use_global_stats);
        const unsigned rms_norm = 0x20;  // older headers lack dnnl_rms_norm

        input(DNNL_ARG_SRC);
        input(DNNL_ARG_DIFF_DST);
        output(backward ? DNNL_ARG_DIFF_SRC : DNNL_ARG_DST);
        if (!computes_statistics || prop_kind_ == dnnl_forward_training) {
            if (!(flags & rms_norm)) add(DNNL_ARG_MEAN, computes_statistics);
            add(DNNL_ARG_VARIANCE, computes_statistics);
        }
        if (flags & dnnl_use_scale) input(DNNL_ARG_SCALE);
        // The manual lists the shift among the inputs of a backward pass, which never reads it.
        if (flags & dnnl_use_shift) backward ? tolerate(DNNL_ARG_SHIFT) : input(DNNL_ARG_SHIFT);
        if (prop_kind_ == dnnl_backward) {
            if (flags & dnnl_use_scale) output(DNNL_ARG_DIFF_SCALE);
            if (flags & dnnl_use_shift) output(DNNL_ARG_DIFF_SHIFT);
        }
        if (flags & dnnl_fuse_norm_add_relu)
            add(backward ? DNNL_ARG_DIFF_SRC_1 : DNNL_ARG_SRC_1, backward, Kind::tensor,
                expected(backward ? DNNL_ARG_DIFF_SRC : DNNL_ARG_SRC));
    }

    Signature &signature_;
    const_dnnl_primitive_desc_t pd_;
    const Origin *origin_;
    const_dnnl_primitive_attr_t attr_;
    dnnl_prop_kind_t prop_kind_;
};

}  // namespace

Signature::Signature(const_dnnl_primitive_desc_t pd, const Origin *origin)
    : knows_attributes(origin != nullptr) {
    Reader reader(*this, pd, origin);
    reader.read_tensors();
    reader.read_workspace();
    reader.read_scratchpad(origin && origin->hides_scratchpad);
    reader.read_post_ops();
    reader.read_random_numbers();
    if (origin)
        for (const auto &[key, values] : origin->tables) reader.add_values(key, values);

    std::sort(slots.begin(), slots.end(),
              [](auto &left, auto &right) { return left.key < right.key; });
    for (const Slot &slot : slots) {
        const Layout::Format format = slot.expected.format;
        required += slot.kind != Kind::tolerated;
        is_runtime |= slot.expected.is_runtime;
        has_empty_tensor |= slot.kind == Kind::tensor && slot.expected.is_empty();
        is_sparse |= format == Layout::Format::csr || format == Layout::Format::coo;
    }
}

}  // namespace dnnl::guards
