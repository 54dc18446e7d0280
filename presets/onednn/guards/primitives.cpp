#include "primitives.hpp"

#include "../routes/workaround.hpp"
#include "../workarounds/empty_results.hpp"
#include "hooks.hpp"
#include "memories.hpp"
#include "sound_kernels.hpp"

namespace dnnl::guards {
namespace {

using bindweed::refusal;

const_dnnl_primitive_desc_t descriptor_of(dnnl_primitive_t handle) {
    const_dnnl_primitive_desc_t pd;
    if (dnnl_primitive_get_primitive_desc(handle, &pd) != dnnl_success)
        throw refusal("the primitive is empty: make it from a primitive descriptor");
    return pd;
}

// The scales of int8 RNN weights are part of the attribute, and oneDNN never counts them.
void check_rnn_scales(const Primitive &primitive) {
    const Signature &signature = primitive.signature;
    const bool is_reorder = signature.kind == dnnl_reorder;
    if (!is_reorder && signature.kind != dnnl_rnn) return;
    const_dnnl_primitive_attr_t attr;
    dnnl_primitive_desc_get_attr(primitive.entry.handle, &attr);

    const auto check = [&](int key, std::size_t rank, auto get_scales, const std::string &setter) {
        const Slot *weights = signature.find(is_reorder ? DNNL_ARG_TO : key);
        if (!weights || weights->expected.type != dnnl_s8 || weights->expected.dims.size() != rank)
            return;
        dnnl_dim_t count, needed = 1;
        int mask;
        const float *scales;
        get_scales(attr, &count, &mask, &scales);
        for (std::size_t dim = 0; dim < rank; ++dim)
            if (mask >> dim & 1) needed *= weights->expected.dims[dim];
        if (count >= needed) return;
        throw refusal(setter + "() must get " + std::to_string(needed) + " scales for mask "
                      + std::to_string(mask) + " of weights " + describe(weights->expected.dims)
                      + ", but got " + std::to_string(count));
    };
    check(DNNL_ARG_WEIGHTS_LAYER, 5, dnnl_primitive_attr_get_rnn_weights_qparams,
          "set_rnn_weights_qparams");
    check(DNNL_ARG_WEIGHTS_PROJECTION, 4, dnnl_primitive_attr_get_rnn_weights_projection_qparams,
          "set_rnn_weights_projection_qparams");
}

}  // namespace

std::unique_ptr<const routes::Route> route_for(const_dnnl_primitive_desc_t pd,
                                               const Signature &signature, const Origin &origin) {
    if (signature.has_empty_tensor) return nullptr;
    const routes::Operation op(pd, signature, origin);
    if (op.engine.get_kind() != engine::kind::cpu) return nullptr;
    const routes::Workaround *found = routes::Workaround::that_strikes(op);
    if (!found) return nullptr;
    const ThreadCount count(origin.threads);
    auto route = std::make_unique<routes::Route>(op.engine);
    found->add_steps(*route, op);
    return route;
}

Primitive::Primitive(dnnl_primitive_t handle, std::shared_ptr<const Origin> origin)
    : handle(handle),
      entry(descriptor_of(handle), origin),
      known_signature(origin ? signature_if_sound(entry.handle, *origin) : nullptr),
      own_signature(known_signature ? nullptr
                                    : std::make_shared<Signature>(entry.handle, origin.get())),
      signature(known_signature ? *known_signature : *own_signature) {
    dnnl_primitive_desc_query(entry.handle, dnnl_query_engine, 0, &engine_);
    check_rnn_scales(*this);
    if (!origin) return;
    scratchpad_bytes = dnnl_memory_desc_get_size(
        dnnl_primitive_desc_query_md(entry.handle, dnnl_query_scratchpad_md, 0));
    if (scratchpad_bytes != 0) most_threads_ = origin->threads;
    if (!origin->hides_scratchpad) scratchpad_bytes = 0;
    if (known_signature) return;
    route_ = route_for(entry.handle, signature, *origin);
    if (!route_) {
        note_sound(entry.handle, *origin, own_signature);
        return;
    }
    most_threads_ = origin->threads;
    scratchpad_bytes = std::max<std::size_t>(route_->scratchpad_bytes(), 1);
}

void Primitive::run(dnnl_stream_t stream, const dnnl_exec_arg_t *args, std::size_t count) const {
    const ThreadCount limit(most_threads_ != 0 && thread_count() > most_threads_ ? most_threads_
                                                                                 : 0);
    if (route_) {
        check_stream(stream);
        void *scratchpad;
        dnnl_memory_get_data_handle(args[count - 1].memory, &scratchpad);
        return route_->run(dnnl::stream(stream, /*weak=*/true), {count, args}, scratchpad);
    }
    const dnnl_status_t status = dnnl_primitive_execute(handle, stream, count, args);
    if (status == dnnl_success) return;
    check_stream(stream);
    throw error(status, "could not execute a primitive");
}

void Primitive::run(dnnl_stream_t stream, Call &call) const {
    if (!call.has_empty_result) return run(stream, call.passed.begin(), call.passed.size());
    check_stream(stream);
    workarounds::zero_gradients(call, dnnl::stream(stream, /*weak=*/true));
}

void Primitive::check_stream(dnnl_stream_t stream) const {
    dnnl_engine_t engine;
    if (dnnl_stream_get_engine(stream, &engine) != dnnl_success)
        throw refusal("the stream is empty: make it from the primitive's engine");
    if (engine != engine_)
        throw refusal(
            "the stream must be on the engine that the primitive was made for, but is on "
            "another; two engine(kind, index) calls give two engines");
}

memory Primitive::take_scratchpad() const {
    if (const std::lock_guard lock(mutex_); !idle_scratchpads_.empty()) {
        memory scratchpad = std::move(idle_scratchpads_.back());
        idle_scratchpads_.pop_back();
        return scratchpad;
    }
    const memory::dim size = scratchpad_bytes;
    return memory({{size}, memory::data_type::u8, memory::format_tag::a},
                  engine(engine_, /*weak=*/true));
}

void Primitive::return_scratchpad(memory scratchpad) const {
    const std::lock_guard lock(mutex_);
    idle_scratchpads_.push_back(std::move(scratchpad));
}

std::shared_ptr<const Primitive> primitive_of(const Box *box) {
    if (box->state) return std::static_pointer_cast<const Primitive>(box->state);
    return std::make_shared<Primitive>(handle_of<dnnl_primitive_t>(box), nullptr);
}

void note_primitive(Box *self, const_dnnl_primitive_desc_t pd) {
    attach_state(self, origin_of(pd));
}

void attach_state(Box *self, std::shared_ptr<const Origin> origin) {
    self->state = std::make_shared<Primitive>(handle_of<dnnl_primitive_t>(self), std::move(origin));
}

}  // namespace dnnl::guards
