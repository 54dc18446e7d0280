// A small library with something for each kind of hook, lifetime rule and addition to act on.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

typedef struct depot_ticket *depot_ticket_t;

namespace depot {

namespace books {
inline std::string log;
inline int items, tickets;
inline std::atomic<int> visitors, meetings;

inline void note(const std::string &line) { log += line + "\n"; }

// Whether another thread came in before the time was up.
inline bool meet(int milliseconds) {
    const int before = meetings;
    if (++visitors > 1) ++meetings;
    for (; meetings == before && milliseconds > 0; --milliseconds)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    --visitors;
    return meetings != before;
}
}  // namespace books

inline std::string take_log() {
    std::string taken;
    taken.swap(books::log);
    return taken;
}
inline int live_items() { return books::items; }
inline int live_tickets() { return books::tickets; }

// Hooks

struct item {
    explicit item(int weight) : weight(weight) { ++books::items; }
    item(const item &other) : item(other.weight) {}
    ~item() { --books::items; }
    int add(int more) { return weight += more; }
    int label() const { return -1; }
    int weight;
};

struct heavy_item : item {
    explicit heavy_item(int tons) : item(1000 * tons) {}
};

struct crate {
    explicit crate(int size) : size(size) {}
    int size;
};

inline int scale(int value, int factor = 10) {
    books::note("scale");
    return value * factor;
}
inline int divide(int top, int bottom) { return top / bottom; }
inline int subtract(int left, int right) { return left - right; }
inline void describe(int count, double share, const std::string &name = "none") {}
inline item make_item(int weight) { return item(weight); }
inline const item &standard_item() {
    static const item one(1);
    return one;
}

inline int weigh(const item *thing) { return 0; }
inline void empty_out(const item &thing) {}
inline long long measure(const void *data) { return 0; }
inline std::string reverse(const std::string &text) { return ""; }
inline long long total(const std::vector<long long> &numbers) { return 0; }
inline int weigh_all(const std::vector<item> &things) { return 0; }
inline std::vector<int> measure_all(const std::vector<void *> &blocks) { return {}; }
inline int price(const std::map<int, item> &things) { return 0; }
inline int price_unordered(const std::unordered_map<int, item> &things) { return 0; }

// Handles

template <class T> struct handle {
    handle() = default;
    explicit handle(T raw, bool weak = false) { reset(raw, weak); }

    void reset(T raw, bool weak = false) { data_.reset(raw, weak ? &leave : &destroy); }
    T get(bool allow_empty = false) const {
        if (!data_ && !allow_empty) throw std::runtime_error("the handle is empty");
        return data_.get();
    }
    explicit operator bool() const { return bool(data_); }

private:
    static void leave(T) {}
    static void destroy(T raw) {
        books::tickets -= raw != nullptr;
        delete reinterpret_cast<int *>(raw);
    }
    std::shared_ptr<std::remove_pointer_t<T>> data_;
};

inline depot_ticket_t new_ticket(int number) {
    ++books::tickets;
    return reinterpret_cast<depot_ticket_t>(new int(number));
}

struct ticket : handle<depot_ticket_t> {
    using handle::handle;
    ticket() = default;
    ticket(int number, const item &bought) : handle(new_ticket(number)) {}
    int number() const { return *reinterpret_cast<const int *>(get()); }
    int label() const { return -1; }
    long long identity() const { return 0; }
};

inline long long address_in(const ticket &of) { return reinterpret_cast<long long>(of.get()); }

// Locks

struct locked_room {
    bool change(int milliseconds) { return books::meet(milliseconds); }
    bool look(int milliseconds) const { return books::meet(milliseconds); }
};

struct open_room {
    bool change(int milliseconds) { return books::meet(milliseconds); }
    bool enter(int milliseconds, bool alone) const { return false; }
};

// Lifetimes

struct shelf {
    void keep(const item &thing) {}
    void keep_all(const std::vector<item> &things) {}
    void hold(const item &thing) {}
    void hold_bytes(const void *data) {}
    void take_over(const shelf &other) {}
    void glance_at(const item &thing) {}
    crate &front() { return *front_; }
    void renew() { front_ = std::make_shared<crate>(front_->size + 1); }

private:
    std::shared_ptr<crate> front_ = std::make_shared<crate>(1);
};

inline crate crate_for(const item &thing) { return crate(thing.weight); }
inline void scrap(item *thing) { delete thing; }

// Failures

struct failure : std::runtime_error {
    failure(int status, const char *message) : std::runtime_error(message), status(status) {}
    int status;
};

inline int open_gate(int status) { return status; }
inline int poll_gate(int status) { return status; }
inline int shut_gate(int status) { return status; }
inline void fail(int status, const std::string &message = "jammed") {
    throw failure(status, message.c_str());
}

// Additions in Python

inline int area(int width, int height = 2) { return width * height; }
inline std::string kind_of(int value) { return "number"; }
inline std::string kind_of(const std::string &value) { return "text"; }

struct parcel {
    explicit parcel(int size) : size(size) {}
    int grow(int by = 1) { return size += by; }
    static int limit(int floor) { return floor + 100; }
    int size;
};

}  // namespace depot
