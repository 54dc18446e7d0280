// A result that says whether the call has failed, with the library's own text if it has.
#pragma once

#include <optional>

#include "objects.hpp"
#include "text.hpp"

namespace bindweed {

template <class T> struct Status {
    T status;
    std::optional<std::string> failure;
};

// The engine takes a number for a code to check, and anything else for a failure.
template <class T> struct Caster<Status<T>> {
    static Ref cast(Status<T> &&result, Call &call) {
        if (!result.failure && std::is_same_v<T, Boxed>) return bindweed::cast(0, call);
        Ref status = bindweed::cast(std::move(result.status), call);
        if (!result.failure) return status;
        const Ref text = cast_text(*result.failure);
        const Value both[] = {status, text};
        return python::tuple_of({2, both});
    }
};

inline std::string text_of(const char *text) { return text ? text : ""; }
inline std::string text_of(std::string_view text) { return std::string(text); }

// The text in a field of an error's description.
template <class Error, class Field> std::string text_of(const Error &error, Field field) {
    if constexpr (std::is_pointer_v<Error>) return error ? text_of(error->*field) : "";
    else return text_of(error.*field);
}

}  // namespace bindweed
