// The frame of a shim function: who is in a call, and how a failure gets back to Python.
#pragma once

#include <initializer_list>
#include <string_view>

#include "shim.hpp"

namespace bindweed {

// The result of a method that returned `*this`.
constexpr word same_object = 1;

// Python sees an OverflowError.
struct overflow : std::range_error {
    using std::range_error::range_error;
};

// Unwinds C++ frames while a Python exception waits for the outer call to end.
struct python_failure : std::exception {
    const char *what() const noexcept override { return "a Python callback raised"; }
};

struct Thread {
    bool within_call;
    bool python_failed;
};

extern Host host;
extern __thread Thread this_thread;
extern std::atomic<int> calls_in_flight;
extern std::atomic<bool> calls_paused;
extern std::atomic<word> failed_for_thread;  // whose call a worker's callback failed in

struct Drop {
    void operator()(Box *box) const { box->destroy(box); }
};
using Boxed = std::unique_ptr<Box, Drop>;

void wait_while_paused();

inline void enter_call(Thread &thread) {
    ++calls_in_flight;
    if (calls_paused) wait_while_paused();
    thread.within_call = true;
}

inline void leave_call(Thread &thread) {
    thread.within_call = false;
    --calls_in_flight;
}

// Out of line, as every shim function has one: inlined, they double the time to compile.
class Call {
public:
    Call();
    ~Call();
    Call(const Call &) = delete;

    word result(word value = 0);
    word result(Boxed box);

private:
    void check_callbacks();
    Thread &thread_;
};

// Records the exception being handled, and returns `failed`.
word fail();

// Generated: records the exception being handled if its class is bound.
bool record_bound_exception();
void record_error(const char *kind, const char *message, word fields = 0);

// Python frees what these return.
word *allocate_words(std::size_t count, std::size_t words);
word pack(std::initializer_list<word> words);
word pack_text(std::string_view text);

inline word to_word(const volatile void *address) { return reinterpret_cast<word>(address); }
inline Box *box_of(word value) { return reinterpret_cast<Box *>(value); }

template <class T> T &get(word box) { return get<T>(box_of(box)); }

// A pointer to a class crosses as a Box, or with its lowest bit set as a Buffer.
inline Box *box_or_null(word value) { return value & 1 ? nullptr : box_of(value); }

inline Buffer buffer_of(word value) {
    return value ? *reinterpret_cast<const Buffer *>(value & ~word{1}) : Buffer{nullptr, 0, 0};
}

template <class Item> Items<Item> items_of(word value) {
    if (!value) return {0, nullptr};
    const word *words = reinterpret_cast<const word *>(value);
    return {static_cast<std::size_t>(words[0]), reinterpret_cast<const Item *>(words + 1)};
}

// The buffers of a vector of pointers.
class Buffers : public Items<Buffer> {
public:
    explicit Buffers(word value) {
        for (word item : items_of<word>(value)) buffers_.push_back(buffer_of(item));
        count = buffers_.size();
        first = buffers_.data();
    }
    Buffers(const Buffers &) = delete;

private:
    std::vector<Buffer> buffers_;
};

// Refuses an index that `operator[]` would not check.
void check_index(long double index, std::size_t size);

// Refuses a length that reaches past its buffer.
void check_length(const char *buffer, word value, std::size_t item_size, const char *length,
                  long double count);

}  // namespace bindweed
