// oneDNN writes through an allocator's null result, and its caches free blocks long after the
// engine is gone, even after Python has ended. These functions stand between it and the user's.
// Releases: >=3.13
#include <array>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "../../graph_guards/caches.hpp"
#include "direct_calls.hpp"

extern "C" int Py_IsInitialized();

namespace dnnl::graph_guards {
namespace {

// The functions take no context, so each live allocator needs a pair of its own.
constexpr std::size_t slot_count = 256;

struct Slot {
    dnnl_graph_host_allocate_f allocate = nullptr;  // null while the slot is free
    dnnl_graph_host_deallocate_f release = nullptr;
    std::set<void *> blocks, own_blocks;
};

std::mutex mutex;
auto &slots = *new std::array<Slot, slot_count>;  // outlives exit()

// If the user's function fails, the call goes on with a block of ours. An exception that the
// function raised still comes out of that call.
void *allocate_in(Slot &slot, std::size_t size, std::size_t alignment) {
    void *block = slot.allocate(size, alignment);
    const bool failed = !block;
    if (failed && posix_memalign(&block, std::max(alignment, sizeof block), size) != 0)
        throw std::bad_alloc();
    const std::lock_guard lock(mutex);
    (failed ? slot.own_blocks : slot.blocks).insert(block);
    return block;
}

void release_in(Slot &slot, void *block) {
    std::unique_lock lock(mutex);
    if (slot.own_blocks.erase(block)) return std::free(block);
    if (!slot.blocks.erase(block) || !Py_IsInitialized()) return;
    const auto release = slot.release;
    lock.unlock();
    release(block);
}

template <std::size_t... Index> constexpr auto make_entries(std::index_sequence<Index...>) {
    using Entries = std::pair<dnnl_graph_host_allocate_f, dnnl_graph_host_deallocate_f>;
    return std::array<Entries, slot_count>{Entries{
        [](std::size_t size, std::size_t align) { return allocate_in(slots[Index], size, align); },
        [](void *block) { release_in(slots[Index], block); }}...};
}

constexpr auto entries = make_entries(std::make_index_sequence<slot_count>());

// Lasts as long as the allocator, which every engine made with it keeps.
struct Lease {
    std::size_t index = 0;

    Lease(dnnl_graph_host_allocate_f allocate, dnnl_graph_host_deallocate_f release) {
        const std::lock_guard lock(mutex);
        while (index < slot_count && slots[index].allocate) ++index;
        if (index == slot_count)
            refuse("allocator", text("at most ", slot_count, " alive at once"), "one more");
        slots[index] = {allocate, release, {}, {}};
    }

    Lease(const Lease &) = delete;

    ~Lease() {
        Slot &slot = slots[index];
        std::unique_lock lock(mutex);
        if (!slot.blocks.empty() || !slot.own_blocks.empty()) {
            lock.unlock();
            flush_constants();
            flush_compiled_partitions();
            lock.lock();
        }
        slot = {};
    }
};

}  // namespace

graph::allocator make_allocator(dnnl_graph_host_allocate_f allocate,
                                dnnl_graph_host_deallocate_f release) {
    if (!allocate && !release) return {};
    if (!allocate || !release) refuse("host_malloc and host_free", "both or neither", "one");
    const auto lease = std::make_shared<Lease>(allocate, release);
    graph::allocator made(entries[lease->index].first, entries[lease->index].second);
    attach(made, lease);
    return made;
}

}  // namespace dnnl::graph_guards
