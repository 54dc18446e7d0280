#include "../native/threads.hpp"
#include "call.hpp"
#include "hooks.hpp"
#include "primitives.hpp"

namespace dnnl::guards {
namespace {

void check_and_run(const Primitive &primitive, dnnl_stream_t stream, Items<Entry> args) {
    bindweed::Lock lock;
    lock_memories(lock, args);
    Call call(primitive.signature, args);
    _native::apply_thread_count();
    if (primitive.scratchpad_bytes == 0) return primitive.run(stream, call);

    memory scratchpad = primitive.take_scratchpad();
    call.passed.add({DNNL_ARG_SCRATCHPAD, scratchpad.get()});
    primitive.run(stream, call);
    primitive.return_scratchpad(std::move(scratchpad));
}

}  // namespace

void execute(const Box *self, const Box *stream, Items<Entry> args) {
    const Primitive *primitive = self->state_as<Primitive>();
    check_and_run(primitive ? *primitive : *primitive_of(self), handle_of<dnnl_stream_t>(stream),
                  args);
}

dnnl_status_t execute_unchecked(const_dnnl_primitive_t primitive, dnnl_stream_t stream, int count,
                                const dnnl_exec_arg_t *args) {
    const_dnnl_primitive_desc_t pd;
    dnnl_engine_t engine;
    if (!args || count < 0 || dnnl_primitive_get_primitive_desc(primitive, &pd) != dnnl_success
        || dnnl_stream_get_engine(stream, &engine) != dnnl_success)
        return dnnl_primitive_execute(primitive, stream, count, args);

    const const_dnnl_memory_desc_t md =
        dnnl_primitive_desc_query_md(pd, dnnl_query_scratchpad_md, 0);
    std::vector<dnnl_exec_arg_t> passed;
    bool needs_scratchpad = dnnl_memory_desc_get_size(md) != 0;
    for (const dnnl_exec_arg_t &arg : Items<dnnl_exec_arg_t>{std::size_t(count), args}) {
        if (arg.arg == DNNL_ARG_SCRATCHPAD) {
            if (!arg.memory || Memory(arg.memory).layout.is_empty()) continue;
            needs_scratchpad = false;
        }
        passed.push_back(arg);
    }
    memory scratchpad;
    if (needs_scratchpad) {
        dnnl_memory_t made;
        const dnnl_status_t status = dnnl_memory_create(&made, md, engine, DNNL_MEMORY_ALLOCATE);
        if (status != dnnl_success) return status;
        scratchpad.reset(made);
        passed.push_back({DNNL_ARG_SCRATCHPAD, made});
    }
    return dnnl_primitive_execute(primitive, stream, passed.size(), passed.data());
}

}  // namespace dnnl::guards
