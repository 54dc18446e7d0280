#include "history.hpp"

#include "../guards/origins.hpp"
#include "../native/release.hpp"
#include "json.hpp"

namespace dnnl::inspection {
namespace {

constexpr int most_calls = 2000;  // an attribute that is changed for ever must not grow for ever

std::string json_of(std::monostate) { return "null"; }
std::string json_of(std::int64_t number) { return std::to_string(number); }
std::string json_of(const History &history) { return as_json(history); }

// By its bits, as JSON has no infinity.
std::string json_of(float number) { return std::to_string(__builtin_bit_cast(unsigned, number)); }

std::string json_of([[maybe_unused]] const memory::desc &md) {
#if ONEDNN_AT_LEAST(3, 5)
    if (md)
        return json_list(memory::desc(md).get_blob(),
                         [](int byte) { return std::to_string(byte); });
#endif
    return "null";
}

template <class Item> std::string json_of(const std::vector<Item> &items) {
    return json_list(items, [](const Item &item) { return json_of(item); });
}

std::string json_of_argument(const NotedArgument &argument) {
    const auto value = std::visit([](const auto &each) { return json_of(each); }, argument.value);
    return json_list({json_text(argument.name), json_text(argument.type->name()), value});
}

decltype(NotedArgument::value) copy_of(const _native::NamedArgument &argument,
                                       const History &attribute) {
    if (argument.number) return *argument.number;
    if (const auto *each = argument.as<float>()) return *each;
    if (const auto *each = argument.as<memory::dims>()) return *each;
    if (const auto *each = argument.as<std::vector<float>>()) return *each;
    if (const auto *each = argument.as<memory::desc>()) return *each;
    if (const auto *each = argument.as<std::vector<memory::desc>>()) return *each;
    if (const auto *each = argument.as<engine>()) return std::int64_t(each->get_kind());
    if (const auto *each = argument.as<memory>()) return each->get_desc();
    if (const auto *each = argument.as<primitive_desc_base>()) return history_of(*each);
    if (argument.as<primitive_attr>() || argument.as<post_ops>()) return attribute;
    return std::monostate();
}

}  // namespace

History after_call(History earlier, const char *where, const bindweed::Box *attribute,
                   _native::NamedArguments arguments) {
    const History inner = history_in(attribute);
    std::vector<NotedArgument> all;
    all.reserve(arguments.size());
    for (const auto &each : arguments)
        all.push_back({each.name.data(), each.type, copy_of(each, inner)});
    return extended(std::move(earlier), where, std::move(all));
}

History extended(History earlier, const char *where, std::vector<NotedArgument> arguments) {
    const int count = earlier ? earlier->count + 1 : 1;
    if (count > most_calls || (earlier && !earlier->where)) return unknown_history();
    return std::make_shared<NotedCall>(
        NotedCall{std::move(earlier), where, count, std::move(arguments)});
}

History unknown_history() { return std::make_shared<NotedCall>(); }

History history_in(const bindweed::Box *box) {
    const auto *notes = box ? box->state_as<guards::AttributeNotes>() : nullptr;
    return notes ? notes->history : nullptr;
}

void set_history(bindweed::Box *box, History history) {
    guards::notes_of_attribute(box).history = std::move(history);
}

History history_of(const primitive_desc_base &pd) {
    const auto origin = guards::origin_of(pd.get(/*allow_empty=*/true));
    return origin && origin->history ? origin->history : unknown_history();
}

std::string as_json(const History &history) {
    if (history && !history->where) return "null";
    std::vector<std::string> calls;
    for (const NotedCall *call = history.get(); call; call = call->earlier.get())
        calls.push_back(
            json_list({json_text(call->where), json_list(call->arguments, json_of_argument)}));
    return json_list({calls.rbegin(), calls.rend()});
}

}  // namespace dnnl::inspection
