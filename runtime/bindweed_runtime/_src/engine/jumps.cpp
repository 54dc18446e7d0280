// Callbacks that must not return to the library.
#include "engine.hpp"
// Python's headers must come first.
#include <bindweed/casters/terms.hpp>

namespace bindweed {
namespace {

__thread Landing *innermost_landing;

Ref make_thunk(void *entry, int integers, Value target) {
    using platform::Thunk;
    void *const page = platform::map_pages(sizeof(Thunk));
    if (!page) throw std::bad_alloc();
    const Ref owner =
        capsule_of(page, [](void *held) { platform::unmap_pages(held, sizeof(Thunk)); });
    new (page) Thunk(entry, integers, Value(python::attribute(target, "weak")));
    if (!platform::make_executable(page, sizeof(Thunk)))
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
