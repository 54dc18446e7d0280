// A walk from begin() to end(). Python code runs between its steps, and may change the container,
// so it keeps a C++ iterator only where the range can be walked in no other way.
#pragma once

#include <iterator>

#include "lasting.hpp"
#include "objects.hpp"
#include "sequences.hpp"

namespace bindweed {

// The next items; none at the end.
template <class T> struct Step {
    std::deque<std::conditional_t<is_bound<T>, Boxed, T>> items;
};

template <class T> struct Caster<Step<T>> {
    static Ref cast(Step<T> &&step, Call &call) {
        Refs all;
        for (auto &item : step.items) all.add(bindweed::cast(std::move(item), call));
        return python::list_of(all);
    }
};

template <class Iterator, class = void> struct Category {
    using Tag = void;
};
template <class Iterator>
struct Category<Iterator, std::void_t<typename std::iterator_traits<Iterator>::iterator_category>> {
    using Tag = typename std::iterator_traits<Iterator>::iterator_category;
};

template <class T, class = void> constexpr bool has_size = false;
template <class T>
constexpr bool has_size<T, std::void_t<decltype(std::size_t(std::declval<T &>().size()))>> = true;

class Walk {
public:
    template <class T, class All, class Begin, class End>
    Step<T> next(All &all, Begin begin, End end) {
        using Iterator = decltype(begin(all));
        using Tag = typename Category<Iterator>::Tag;
        using Item = decltype(*std::declval<Iterator &>());
        constexpr bool is_common = std::is_same_v<Iterator, decltype(end(all))>;
        const std::size_t index = steps_++;
        Step<T> step;
        if constexpr (is_common && std::is_base_of_v<std::random_access_iterator_tag, Tag>) {
            Iterator first = begin(all);
            if (std::ptrdiff_t(index) < end(all) - first) add<T, true>(step, first += index);
        } else if constexpr (!is_common || std::is_same_v<Tag, std::input_iterator_tag>) {
            if (index == 0) state_.reset(new Iterator(begin(all)));
            Iterator &place = *static_cast<Iterator *>(state_.get());
            if (index > 0) ++place;
            if (place != end(all)) add<T, false>(step, place);
        } else if constexpr (is_bound<T> && std::is_lvalue_reference_v<Item>) {
            const std::pair<const void *, std::size_t> outline = outline_of(all, begin, end);
            if (index == 0) state_.reset(new Step<T>(all_of<T>(all, begin, end))), first_ = outline;
            auto &rest = static_cast<Step<T> *>(state_.get())->items;
            if (rest.empty()) return step;
            if (!rest[0]->owned && outline != first_)
                throw std::runtime_error("the container changed during iteration");
            step.items.push_back(std::move(rest[0])), rest.pop_front();
        } else if (index == 0) {
            return all_of<T>(all, begin, end);
        }
        return step;
    }

private:
    template <class T, class All, class Begin, class End>
    static Step<T> all_of(All &all, Begin begin, End end) {
        Step<T> step;
        const auto last = end(all);
        for (auto place = begin(all); place != last; ++place) add<T, true>(step, place);
        return step;
    }

    // What a change to the container is likely to change: its first item's address, and its size.
    template <class All, class Begin, class End>
    static std::pair<const void *, std::size_t> outline_of(All &all, Begin begin, End end) {
        auto first = begin(all);
        const void *address = first != end(all) ? std::addressof(*first) : nullptr;
        if constexpr (has_size<All>) return {address, all.size()};
        else return {address, 0};
    }

    template <class T, bool MayBorrow, class Iterator>
    static void add(Step<T> &step, Iterator &at) {
        auto &&item = *at;
        using Item = decltype(*at);
        if constexpr (std::is_pointer_v<T> && !std::is_pointer_v<Plain<Item>>) {
            step.items.push_back(item.get());
        } else if constexpr (!is_bound<T>) {
            step.items.emplace_back(std::forward<Item>(item));
        } else if constexpr (!std::is_lvalue_reference_v<Item>) {
            step.items.push_back(own(new T(std::move(item))));
        } else {
            // Some iterators refer to an item that they hold themselves.
            const auto offset = std::uintptr_t(std::addressof(item)) - std::uintptr_t(&at);
            if constexpr (std::is_copy_constructible_v<T> && !std::is_pointer_v<Iterator>)
                if (!MayBorrow || offset < sizeof at) return step.items.push_back(own(new T(item)));
            step.items.push_back(borrow(std::addressof(item)));
        }
    }

    std::size_t steps_ = 0;
    std::shared_ptr<void> state_;
    std::pair<const void *, std::size_t> first_;
};

// Python passes a list, which keeps the Walk from the first step on.
template <> struct Caster<Walk> {
    static std::string name() { return "list"; }
    static int fit(Value, bool) { return exact; }
    static Walk &load(Value list, Call &) {
        if (Snapshot(list).size() == 0) {
            const Ref made = capsule_of(new Walk, [](void *it) { delete static_cast<Walk *>(it); });
            python::call(python::attribute(list, "append"), {made});
        }
        return *static_cast<Walk *>(value_in(Snapshot(list)[0]));
    }
};

}  // namespace bindweed
