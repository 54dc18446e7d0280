// One execution of a primitive: its arguments, matched with its signature and checked.
#pragma once

#include <forward_list>

#include <bindweed/shim.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include "memories.hpp"
#include "signature.hpp"

namespace dnnl::guards {

struct Argument {
    const Slot *slot;
    const Memory *memory;
    const char *data;

    const Layout &layout() const { return memory->layout; }
};

// Stays off the heap for all but the longest argument lists.
template <class Item>
class ShortList {
public:
    explicit ShortList(std::size_t capacity)
        : heap_(capacity > std::size(stack_) ? new Item[capacity] : nullptr),
          first_(heap_ ? heap_.get() : stack_) {}
    ShortList(const ShortList &) = delete;

    void add(const Item &item) { first_[size_++] = item; }
    std::size_t size() const { return size_; }
    Item *begin() const { return first_; }
    Item *end() const { return first_ + size_; }

private:
    Item stack_[32];
    std::unique_ptr<Item[]> heap_;
    Item *first_;
    std::size_t size_ = 0;
};

// set_data_handle() waits for this lock, and so cannot free a buffer that is in use.
inline void lock_memories(bindweed::Lock &lock, bindweed::Items<bindweed::Entry> entries) {
    for (const bindweed::Entry &entry : entries) lock.add(entry.box, /*exclusive=*/false);
    lock.acquire();
}

class Call {
public:
    // Throws a refusal unless the call is safe. The caller has locked the boxes.
    Call(const Signature &signature, bindweed::Items<bindweed::Entry> entries);

    const Signature &signature;
    ShortList<Argument> arguments;
    ShortList<dnnl_exec_arg_t> passed;  // with room for a scratchpad

    const Argument *find(int key) const;

    bool has_empty_result = false;  // so that oneDNN is not called

    // The message is the argument's name followed by the complaint.
    [[noreturn]] void refuse(int key, const std::string &complaint) const;

private:
    void add(int key, const bindweed::Box *box);
    [[noreturn]] void refuse_missing() const;
    [[noreturn]] void refuse_unused(int key, const Layout &given) const;

    std::forward_list<Memory> adopted_;  // states for the memories that have none
};

// fits.cpp
void check_fit(const Call &call, const Slot &slot, const Layout &given);
std::string describe_expected(const Call &call, const Slot &slot);

// runtime_shapes.cpp
void check_runtime_shapes(const Call &call);

// empty_tensors.cpp
void check_empty_tensors(Call &call);

// overlaps.cpp
void check_overlaps(const Call &call);

// sparse.cpp
void check_indices(const Call &call);

}  // namespace dnnl::guards
