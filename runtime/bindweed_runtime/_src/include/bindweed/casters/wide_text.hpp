// Strings of wchar_t, char16_t and char32_t. A lone surrogate passes through.
#pragma once

#include <cstring>
#include <optional>

#include "lasting.hpp"
#include "pointers.hpp"

namespace bindweed {

template <class Char> struct Caster<std::basic_string<Char>, std::enable_if_t<(sizeof(Char) > 1)>> {
    static std::string name() { return "str"; }
    static int fit(Value value, bool) { return fit_text(value) > exact ? exact : no_fit; }
    static std::basic_string<Char> load(Value value, Call &call) {
        if (!fit(value, true)) python::mismatch(name(), value);
        const std::string_view bytes = load_text(recode(value, "encode"), call);
        std::basic_string<Char> text(bytes.size() / sizeof(Char), 0);
        std::memcpy(text.data(), bytes.data(), bytes.size());
        return text;
    }
    static Ref cast(std::basic_string_view<Char> text, Call &call) {
        const auto *first = reinterpret_cast<const unsigned char *>(text.data());
        const std::vector<unsigned char> bytes(first, first + text.size() * sizeof(Char));
        return recode(bindweed::cast(bytes, call), "decode");
    }
    static Ref recode(Value value, const char *method) {
        const Ref encoding = cast_text(sizeof(Char) == 2 ? "utf-16-le" : "utf-32-le");
        const Ref errors = cast_text("surrogatepass");
        return python::call(python::attribute(value, method), {encoding, errors});
    }
};

template <class Char>
struct Caster<std::basic_string_view<Char>, std::enable_if_t<(sizeof(Char) > 1)>>
    : Caster<std::basic_string<Char>> {
    static std::basic_string_view<Char> load(Value value, Call &call) {
        return Caster<Lasting<std::basic_string<Char>>>::load(value, call);
    }
};

// A C string of wide characters. As a parameter, it also takes what any pointer does.
template <class Char> struct WideText {
    std::optional<std::basic_string<Char>> copy;
};

template <class Char> WideText<Char> copy_wide(const Char *text) {
    return text ? WideText<Char>{text} : WideText<Char>{};
}

template <class Char> struct Caster<WideText<Char>> {
    using Text = Caster<Lasting<std::basic_string<Char>>>;

    static std::string name() { return "str | " + Caster<const Char *>::name(); }
    static int fit(Value value, bool deep) {
        return Text::fit(value, deep) ? last_resort : Caster<const Char *>::fit(value, deep);
    }
    static const Char *load(Value value, Call &call) {
        if (!fit(value, false)) python::mismatch(name(), value);
        if (!Text::fit(value, true)) return Caster<const Char *>::load(value, call);
        return Text::load(value, call).c_str();
    }
    static Ref cast(const WideText<Char> &text, Call &call) {
        return text.copy ? Text::cast(*text.copy, call) : python::none();
    }
};

}  // namespace bindweed
