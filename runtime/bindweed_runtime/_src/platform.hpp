// All of the runtime's C++ that depends on the operating system or the CPU.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <ios>

namespace bindweed::platform {

// From GCC 13 on, code leaves it to libstdc++ to set up std::cerr and the other streams. An older
// libstdc++ does not, so a library of a newer GCC would crash at its first message.
static const std::ios_base::Init standard_streams;

constexpr std::size_t huge_page = 2 << 20;

// Zeroed; null if there is no room.
inline void *map_pages(std::size_t bytes) {
    void *const start =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? nullptr : start;
}

inline void unmap_pages(void *start, std::size_t bytes) { munmap(start, bytes); }

// A kernel may have none.
inline void prefer_huge_pages(void *start, std::size_t bytes) {
    madvise(start, bytes, MADV_HUGEPAGE);
}

// False, with `errno` set, if the system forbids it.
inline bool make_executable(void *start, std::size_t bytes) {
    __builtin___clear_cache(static_cast<char *>(start), static_cast<char *>(start) + bytes);
    return mprotect(start, bytes, PROT_READ | PROT_EXEC) == 0;
}

// Machine code that jumps to `entry`, with `context` as one more argument after so many `integers`.
#if defined(__x86_64__)
struct [[gnu::packed]] Thunk {
    static constexpr std::uint16_t moves[] = {0xBF48, 0xBE48, 0xBA48, 0xB948, 0xB849, 0xB949};

    Thunk(void *entry, int integers, void *context)
        : move_to_argument(moves[integers]), context(context), entry(entry) {}

    std::uint16_t move_to_argument;
    void *context;
    std::uint16_t move_to_rax = 0xB848;
    void *entry;
    std::uint16_t jump_to_rax = 0xE0FF;
};
#elif defined(__aarch64__)
struct Thunk {
    Thunk(void *entry, int integers, void *context)
        : load_argument(0x58000080 | integers), context(context), entry(entry) {}

    std::uint32_t load_argument;          // from 16 bytes on
    std::uint32_t load_x16 = 0x580000B0;  // from 20 bytes on
    std::uint32_t jump_to_x16 = 0xD61F0200;
    void *context, *entry;
};
#else
#error "bindweed supports x86-64 and 64-bit Arm"
#endif

inline long process_id() { return getpid(); }

[[noreturn]] inline void sleep_for_ever() {
    for (;;) pause();
}

// `handler(status, null)` runs at the exit, before those that were registered earlier.
inline int at_exit(void (*handler)(int, void *)) { return on_exit(handler, nullptr); }

}  // namespace bindweed::platform
