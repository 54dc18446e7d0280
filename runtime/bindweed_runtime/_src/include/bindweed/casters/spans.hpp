// std::initializer_list and std::span, over a buffer or a copy of a sequence.
#pragma once

#if __cplusplus >= 202002L
#include <span>
#endif

#include "pointed_items.hpp"

namespace bindweed {

template <class T> struct Caster<std::initializer_list<T>>
    : SequenceCaster<std::initializer_list<T>, T> {
    static std::initializer_list<T> load(Value value, Call &call) {
        const Snapshot items(require_kind(value, python::sequence, Caster::name));
        // Only the compiler is meant to make one, but the shim has no access control.
        return std::initializer_list<T>(load_items<T>(items, 0, call), items.size());
    }
};

#if __cplusplus >= 202002L
template <class T, std::size_t N> struct Caster<std::span<T, N>>
    : SequenceCaster<std::span<T, N>, std::remove_cv_t<T>> {
    using Sequence = SequenceCaster<std::span<T, N>, std::remove_cv_t<T>>;
    static constexpr bool is_of_numbers = format_of<std::remove_cv_t<T>>() != 0;

    static std::string name() {
        if constexpr (!is_of_numbers) return Sequence::name();
        else return std::is_const_v<T> ? "buffer | " + Sequence::name() : "writable buffer";
    }
    static int fit_buffer(Value value, bool deep) {
        if constexpr (!is_of_numbers) return no_fit;
        else return python::is_none(value) ? no_fit : pointee<T>.fit(value, deep);
    }
    static int fit(Value value, bool deep) {
        if (const int fits = fit_buffer(value, deep)) return fits;
        return Sequence::fit(value, deep);
    }
    static std::span<T, N> load(Value value, Call &call) {
        if (!fit(value, false)) python::mismatch(name(), value);
        T *first = nullptr;
        if constexpr (is_of_numbers)
            if (fit_buffer(value, false)) first = static_cast<T *>(pointee<T>.load(value, call));
        if (!fit_buffer(value, false)) {
            // What the callee wrote to a copy would be lost.
            if (!std::is_const_v<T>) python::mismatch("writable buffer", value);
            first = load_items<std::remove_cv_t<T>>(Snapshot(value), 0, call);
        }
        const std::size_t bytes = call.slot->buffer.bytes, count = bytes / sizeof(T);
        if (bytes == Buffer::unknown)
            python::raise(python::Error::value, "the size of this memory is not known");
        if (N != std::dynamic_extent && count != N)
            python::raise(python::Error::value,
                          "expected " + std::to_string(N) + " items, got " + std::to_string(count));
        return std::span<T, N>(first, count);
    }
};
#endif

}  // namespace bindweed
