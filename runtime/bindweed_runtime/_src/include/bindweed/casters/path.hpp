// std::filesystem::path.
#pragma once

#include <filesystem>

#include "text.hpp"

namespace bindweed {

template <> struct Caster<std::filesystem::path> {
    static std::string name() { return "str | bytes | PathLike"; }
    // Text suits an overload for a string better, as it did before paths were bound.
    static int fit(Value value, bool) {
        if (python::has_attribute(value, "__fspath__")) return exact;
        return fit_text(value) ? converted - 20 : no_fit;
    }
    static std::filesystem::path load(Value value, Call &call) {
        if (!fit(value, true)) python::mismatch(name(), value);
        const auto text = load_text(python::call(python::import("os", "fsencode"), {value}), call);
        if (text.find('\0') != text.npos) python::raise(python::Error::value, "embedded null byte");
        return text;
    }
    static Ref cast(const std::filesystem::path &path, Call &call) {
        const std::vector<unsigned char> bytes(path.native().begin(), path.native().end());
        const Ref text =
            python::call(python::import("os", "fsdecode"), {bindweed::cast(bytes, call)});
        return python::call(python::import("pathlib", "Path"), {text});
    }
};

}  // namespace bindweed
