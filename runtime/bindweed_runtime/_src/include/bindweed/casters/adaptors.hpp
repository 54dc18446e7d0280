// Queues and stacks, as lists in the order of popping.
#pragma once

#include <queue>
#include <stack>

#include "sequences.hpp"

namespace bindweed {

template <class Adaptor, class T, bool IsStack = false> struct AdaptorCaster
    : Caster<std::deque<T>> {
    static Adaptor load(Value value, Call &call) {
        std::deque<T> items = Caster<std::deque<T>>::load(value, call);
        Adaptor adaptor;
        for (std::size_t i = 0; i < items.size(); ++i)
            adaptor.push(std::move(items[IsStack ? items.size() - 1 - i : i]));
        return adaptor;
    }
    static Ref cast(Adaptor adaptor, Call &call) {
        Refs items;
        for (; !adaptor.empty(); adaptor.pop())
            items.add(bindweed::cast(T(std::move(next_in(adaptor))), call));
        return python::list_of(items);
    }

    template <class C> static decltype(auto) next_in(std::queue<T, C> &all) { return all.front(); }
    template <class Other> static decltype(auto) next_in(Other &all) { return all.top(); }
};

template <class T, class C> struct Caster<std::queue<T, C>> : AdaptorCaster<std::queue<T, C>, T> {};
template <class T, class C> struct Caster<std::stack<T, C>>
    : AdaptorCaster<std::stack<T, C>, T, true> {};
template <class T, class C, class Order> struct Caster<std::priority_queue<T, C, Order>>
    : AdaptorCaster<std::priority_queue<T, C, Order>, T> {
    static std::priority_queue<T, C, Order> load(Value value, Call &call) {
        require_stateless<Order>();
        return Caster::AdaptorCaster::load(value, call);
    }
};

}  // namespace bindweed
