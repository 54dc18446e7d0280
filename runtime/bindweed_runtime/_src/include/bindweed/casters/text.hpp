// char, strings, and vectors of bytes. Text is UTF-8, with `surrogateescape` for other bytes.
#pragma once

#include "../caster.hpp"

namespace bindweed {

int fit_text(Value value);
Ref cast_text(std::string_view text);

// The text of a str or of a buffer, which ends in a zero and lives as long as what the call holds.
std::string_view load_text(Value value, Call &call);

template <class T>
struct Caster<
    T, std::enable_if_t<std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>>> {
    static std::string name() { return "str"; }
    static int fit(Value value, bool) { return fit_text(value); }
    static T load(Value value, Call &call) { return T(load_text(value, call)); }
    static Ref cast(std::string_view text, Call &) { return cast_text(text); }
};

template <> struct Caster<char> {
    static std::string name() { return "str of one character"; }
    static int fit(Value value, bool deep);
    static char load(Value value, Call &call);
    static Ref cast(char value, Call &) { return cast_text({&value, 1}); }
};

template <> struct Caster<std::vector<unsigned char>> {
    static std::string name() { return "bytes"; }
    static int fit(Value value, bool deep);
    static std::vector<unsigned char> load(Value value, Call &call);
    static Ref cast(const std::vector<unsigned char> &bytes, Call &);
};

}  // namespace bindweed
