// The calls that made an attribute, a list of post-ops or a primitive descriptor. They cannot be
// read back from oneDNN, and `explain()` needs them to make the object again in another process.
// Programs make these by the thousand, so noting a call only copies its arguments.
#pragma once

#include <memory>
#include <string>
#include <typeinfo>
#include <variant>
#include <vector>

#include <bindweed/box.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include "../native/named_arguments.hpp"

namespace dnnl::inspection {

struct NotedCall;

// The last call. Null stands for an object that is still as its default constructor made it.
using History = std::shared_ptr<const NotedCall>;

struct NotedArgument {
    const char *name;
    const std::type_info *type;
    std::variant<std::monostate, std::int64_t, float, memory::dims, std::vector<float>,
                 memory::desc, std::vector<memory::desc>, History>
        value;
};

struct NotedCall {
    History earlier;
    const char *where;  // the Python path; null if what came so far is not known
    int count;          // of the calls up to this one
    std::vector<NotedArgument> arguments;
};

History extended(History earlier, const char *where, std::vector<NotedArgument> arguments = {});
History unknown_history();

History history_in(const bindweed::Box *attribute_or_post_ops);
History history_of(const primitive_desc_base &pd);

// A list of calls for extras/recipes.py, or `null` if they are not known.
std::string as_json(const History &history);

// `attribute` is the call's one attribute or list of post-ops.
History after_call(History earlier, const char *where, const bindweed::Box *attribute,
                   _native::NamedArguments arguments);

// The hooks, for attributes and post-ops.

void set_history(bindweed::Box *attribute_or_post_ops, History history);

template <class... Named>
void note_change_from(bindweed::Box *self, const bindweed::Box *post_ops, const char *where,
                      const Named &...arguments) {
    set_history(self, after_call(history_in(self), where, post_ops, {arguments...}));
}

template <class... Named>
void note_change(bindweed::Box *self, const char *where, const Named &...arguments) {
    note_change_from(self, nullptr, where, arguments...);
}

inline void note_adoption(bindweed::Box *self) { set_history(self, unknown_history()); }

inline void note_result(bindweed::Box *result, const bindweed::Box *attribute, const char *where) {
    set_history(result, extended(history_in(attribute), where));
}

}  // namespace dnnl::inspection
