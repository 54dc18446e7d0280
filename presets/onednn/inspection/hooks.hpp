// The functions that rules.toml names, beside those of history.hpp.
#pragma once

#include "history.hpp"

namespace dnnl::inspection {

inline std::string history_as_json(const bindweed::Box *attribute_or_post_ops) {
    return as_json(history_in(attribute_or_post_ops));
}

// Warns, if the program has asked for that and the new primitive is slow.
void check_speed(const bindweed::Box *primitive);

}  // namespace dnnl::inspection
