// Callbacks that must not return to the library.
#include <sys/mman.h>

#include "engine.hpp"
// Python's headers must come first.
#include <bindweed/casters/terms.hpp>

namespace bindweed {
namespace {

__thread Landing *innermost_landing;

// x86-64: put `context` into the next argument register, and jump to `entry`.
struct [[gnu::packed]] Thunk {
    std::uint16_t move_to_argument;
    void *context;
    std::uint16_t move_to_rax;
    void *entry;
    std::uint16_t jump_to_rax;
};
constexpr std::uint16_t moves_to_arguments[] = {0xBF48, 0xBE48, 0xBA48, 0xB948, 0xB849, 0xB949};

Ref make_thunk(void *entry, int integers, Value target) {
    void *const page =
        mmap(nullptr, sizeof(Thunk), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) throw std::bad_alloc();
    const Ref owner = capsule_of(page, [](void *held) { munmap(held, sizeof(Thunk)); });
    const Value weak = python::attribute(target, "weak");
    new (page) Thunk{moves_to_arguments[integers], weak, 0xB848, entry, 0xE0FF};
    if (mprotect(page, sizeof(Thunk), PROT_READ | PROT_EXEC) != 0)
        throw PyErr_SetFromErrno(PyExc_OSError), python_error();
    return python::call(python::attribute(target, "use_closure"),
                        {cast_integer(word(page), 'Q'), owner});
}

}  // namespace

void *load_thunk(Value value, void *entry, int integers, Call &call) {
    return load_target_code(value, entry, call,
                            [&](Value target) { return make_thunk(entry, integers, target); });
}

Landing::Landing() : outer(std::exchange(innermost_landing, this)) {}
Landing::~Landing() { innermost_landing = outer; }

void abandon_call() { throw std::runtime_error("the library gave up, through a callback"); }

void leave_library() {
    if (innermost_landing && is_within_call()) __builtin_longjmp(innermost_landing->place, 1);
    abandon_call();
}

}  // namespace bindweed
