#include "origins.hpp"

#include <mutex>
#include <unordered_map>

#include "../routes/choosing.hpp"
#include "../workarounds/select_in_cache.hpp"
#include "hooks.hpp"
#include "memories.hpp"
#include "sound_kernels.hpp"

namespace dnnl::guards {
namespace {

using bindweed::Box;

// Never destroyed, as descriptors may outlive static objects.
auto &entries = *new std::unordered_map<const_dnnl_primitive_desc_t, const OriginEntry *>;
std::mutex entries_mutex;

// The `state` of a primitive descriptor's box.
struct Descriptor : OriginEntry {
    using OriginEntry::OriginEntry;
    dnnl::handle<dnnl_primitive_desc_t> hint;
};

bool hides_scratchpad(const primitive_desc_base &pd) {
    const auto origin = origin_of(pd.get());
    return origin && origin->hides_scratchpad;
}

}  // namespace

OriginEntry::OriginEntry(const_dnnl_primitive_desc_t handle, std::shared_ptr<const Origin> origin)
    : handle(handle), origin(std::move(origin)) {
    const std::lock_guard lock(entries_mutex);
    entries[handle] = this;
}

OriginEntry::~OriginEntry() {
    const std::lock_guard lock(entries_mutex);
    // The handle may be freed first, and its address reused at once.
    if (const auto found = entries.find(handle); found != entries.end() && found->second == this)
        entries.erase(found);
}

std::shared_ptr<const Origin> origin_of(const_dnnl_primitive_desc_t handle) {
    const std::lock_guard lock(entries_mutex);
    const auto found = entries.find(handle);
    return found == entries.end() ? nullptr : found->second->origin;
}

std::shared_ptr<Origin> origin_from(const Box *attr) {
    dnnl_scratchpad_mode_t mode = dnnl_scratchpad_mode_library;
    if (attr)
        dnnl_primitive_attr_get_scratchpad_mode(handle_of<dnnl_primitive_attr_t>(attr), &mode);
    const AttributeNotes *notes = attr ? attr->state_as<AttributeNotes>() : nullptr;
    const auto origin = std::make_shared<Origin>(Origin{
        notes ? notes->tables : Tables(), mode == dnnl_scratchpad_mode_library, thread_count()});
    if (const auto handle = handle_of<dnnl_primitive_attr_t>(attr))
        origin->conditions = workarounds::select_in_cache::conditions_of(handle);
    return origin;
}

primitive_attr with_user_scratchpad(const primitive_attr &attr) {
    dnnl_primitive_attr_t clone;
    error::wrap_c_api(dnnl_primitive_attr_clone(&clone, attr.get()), "could not clone attr");
    primitive_attr copy(clone);
    copy.set_scratchpad_mode(scratchpad_mode::user);
    return copy;
}

void attach_origin(Box *self, std::shared_ptr<const Origin> origin) {
    // allow_empty leaves no handle.
    if (const auto handle = handle_of<dnnl_primitive_desc_t>(self); handle && origin)
        self->state = std::make_shared<Descriptor>(handle, std::move(origin));
}

std::shared_ptr<Origin> origin_of_call(const Box *attr, const char *where,
                                       NamedArguments arguments) {
    auto origin = origin_from(attr);
    origin->history = inspection::after_call(nullptr, where, attr, arguments);
    return origin;
}

void note_descriptor(Box *self, const primitive_desc_base &pd, dnnl_primitive_kind_t kind,
                     const Box *attr, const char *where, NamedArguments arguments) {
    if (!pd) return;  // as `allow_empty` leaves it
    auto origin = origin_of_call(attr, where, arguments);
    origin->size_for_zero = workarounds::size_for_zero(kind, arguments);
    for (const auto &each : arguments) {
        if (kind == dnnl_concat && each.as<int>()) origin->concat_axis = *each.as<int>();
        if (const auto *scales = kind == dnnl_sum ? each.as<std::vector<float>>() : nullptr)
            origin->sum_scales = *scales;
    }
    if (!signature_if_sound(pd.get(), *origin))
        origin->passed_over = routes::pass_over_faulty_kernels(pd, *origin);
    attach_origin(self, std::move(origin));
}

int threads_of(const_dnnl_primitive_desc_t pd) {
    const auto origin = origin_of(pd);
    return origin ? origin->threads : 0;
}

void copy_origin(Box *self, const_dnnl_primitive_desc_t original) {
    attach_origin(self, origin_of(original));
}

void keep_hint(Box *self, const Box *hint) {
    Descriptor *state = self->state_as<Descriptor>();
    dnnl_primitive_desc_t clone;
    if (state && dnnl_primitive_desc_clone(&clone, handle_of<dnnl_primitive_desc_t>(hint)) == 0)
        state->hint.reset(clone);
}

memory::desc visible_md(const primitive_desc_base &pd, query what, int index) {
    const bool is_scratchpad = what == query::scratchpad_md
                               || (what == query::exec_arg_md && index == DNNL_ARG_SCRATCHPAD);
    if (is_scratchpad && hides_scratchpad(pd)) return {};
    const int base = DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE;
    if (what == query::exec_arg_md && index >= base) {
        // oneDNN answers for any post-op as if it were a binary one.
        const post_ops ops = pd.get_primitive_attr().get_post_ops();
        if (dnnl_post_ops_get_kind(ops.get(), index / base - 1) != dnnl_binary) return {};
        if (const auto origin = origin_of(pd.get()); origin && origin->conditions.count(index))
            return origin->conditions.at(index);
    }
    return workarounds::with_zeros_restored(pd, pd.query_md(what, index));
}

memory::dim visible_s64(const primitive_desc_base &pd, query what) {
    if (what != query::memory_consumption_s64 || !hides_scratchpad(pd)) return pd.query_s64(what);
    return pd.scratchpad_desc().get_size();
}

void restore_attr(const primitive_desc_base &pd, Box *attr) {
    const auto origin = origin_of(pd.get());
    AttributeNotes &notes = notes_of_attribute(attr);
    notes.history = inspection::extended(inspection::history_of(pd), "get_primitive_attr");
    if (!origin) return;
    notes.tables = origin->tables;
    if (origin->hides_scratchpad)
        dnnl_primitive_attr_set_scratchpad_mode(handle_of<dnnl_primitive_attr_t>(attr),
                                                dnnl_scratchpad_mode_library);
}

}  // namespace dnnl::guards
