#pragma once
#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <bindweed/caster.hpp>

#include "own_types.hpp"

template <> struct bindweed::Caster<m::Slice> : bindweed::Like<m::Slice, std::string_view> {
    static m::Slice from(std::string_view text) { return {text.data(), text.size()}; }
    static std::string_view to(const m::Slice &slice) { return {slice.data, slice.size}; }
};

template <class T, int N>
struct bindweed::Caster<m::Small<T, N>> : bindweed::Like<m::Small<T, N>, std::vector<T>> {
    static m::Small<T, N> from(const std::vector<T> &items) {
        if (items.size() > N) throw std::invalid_argument("too many items");
        m::Small<T, N> small{{}, int(items.size())};
        std::copy(items.begin(), items.end(), small.items);
        return small;
    }
    static std::vector<T> to(const m::Small<T, N> &small) {
        return std::vector<T>(small.items, small.items + small.count);
    }
};
