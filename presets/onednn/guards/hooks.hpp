// The functions that rules.toml names. The rules say when each is called, and why.
#pragma once

#include <functional>

#include <bindweed/box.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include "origins.hpp"
#include "prepared.hpp"
#include "steps.hpp"
#include "thread_count.hpp"

namespace dnnl::guards {

using _native::NamedArguments;
using bindweed::Box;
using bindweed::Buffer;
using bindweed::Entry;
using bindweed::Items;

// attributes.cpp. The setters' parameters grow with each release, so they are taken by name.
void note_setting(Box *self, const char *where, NamedArguments arguments);

template <class... Named>
void note_setter(Box *self, const char *where, const Named &...arguments) {
    note_setting(self, where, {arguments...});
}

// origins.cpp
std::shared_ptr<Origin> origin_of_call(const Box *attr, const char *where,
                                       NamedArguments arguments);
void note_descriptor(Box *self, const primitive_desc_base &pd, dnnl_primitive_kind_t kind,
                     const Box *attr, const char *where, NamedArguments arguments);
void copy_origin(Box *self, const_dnnl_primitive_desc_t original);
void keep_hint(Box *self, const Box *hint);
memory::desc visible_md(const primitive_desc_base &pd, query what = query::scratchpad_md,
                        int index = 0);
memory::dim visible_s64(const primitive_desc_base &pd, query what);
void restore_attr(const primitive_desc_base &pd, Box *attr);

int threads_of(const_dnnl_primitive_desc_t pd);

inline int threads_of(const primitive_desc_base &pd) { return threads_of(pd.get()); }

// oneDNN caches a primitive under the current thread count, whichever its descriptor was made
// for. This temporary makes the two agree until the constructor that it is passed to returns.
template <class Pd> struct WithItsThreads {
    const Pd &pd;
    ThreadCount count;
    operator const Pd &() const { return pd; }
};

template <class Pd> WithItsThreads<Pd> with_its_threads(const Pd &pd) {
    return {pd, ThreadCount(threads_of(pd))};
}

template <class... Named>
void note_reorder_desc(Box *self, const Box *attr, const char *where, const Named &...arguments) {
    if (self->identity) attach_origin(self, origin_of_call(attr, where, {arguments...}));
}

template <class Pd, class... Named>
void note_operation(Box *self, const Pd &pd, const Box *attr, const char *where,
                    const Named &...arguments) {
    note_descriptor(self, pd, kind_of<Pd>(), attr, where, {arguments...});
}

// primitives.cpp and execute.cpp
void note_primitive(Box *self, const_dnnl_primitive_desc_t pd);
void attach_state(Box *self, std::shared_ptr<const Origin> origin);
void execute(const Box *self, const Box *stream, Items<Entry> args);
dnnl_status_t execute_unchecked(const_dnnl_primitive_t primitive, dnnl_stream_t stream, int count,
                                const dnnl_exec_arg_t *args);

inline void note_primitive(Box *self, const primitive_desc_base &pd) {
    note_primitive(self, pd.get());
}
template <class... Named>
void note_reorder(Box *self, const Box *attr, const char *where, const Named &...arguments) {
    attach_state(self, origin_of_call(attr, where, {arguments...}));
}
inline void execute_reorder(const Box *self, const Box *stream, Box *src, Box *dst) {
    const Entry args[] = {{DNNL_ARG_FROM, src}, {DNNL_ARG_TO, dst}};
    execute(self, stream, {2, args});
}

// plans.cpp
void note_plan(Box *self, const stream &astream);
void add_step(Box *self, const Box *primitive, Items<Entry> args);
std::size_t run_plan(Box *self, std::size_t first);
_native::Profile profile_plan(Box *self, std::size_t first);

// A step that checks its own arguments each time. It gets the plan's stream, and whether to run.
void add_checked_step(Box *self, std::function<void(dnnl_stream_t, bool runs)> step);

// settings.cpp
status choose_isa(cpu_isa isa);
status choose_isa(cpu_isa_hints hints);

}  // namespace dnnl::guards
