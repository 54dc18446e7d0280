// Converted values that outlast their slot.
#pragma once

#include "../caster.hpp"

namespace bindweed {

// A Python object that owns the value. It takes it even when it fails.
Ref capsule_of(void *value, void (*destroy)(void *));
void *value_in(Value capsule);

// The value lives as long as what the call holds, which a lifetime can extend.
template <class T> T &hold_value(T *value, Call &call) {
    call.held.add(capsule_of(value, [](void *held) { delete static_cast<T *>(held); }));
    return *value;
}

// An argument that the callee may keep a pointer into.
template <class T> struct Lasting;

template <class T> struct Caster<Lasting<T>> : Caster<T> {
    static T &load(Value value, Call &call) {
        return hold_value(new T(Caster<T>::load(value, call)), call);
    }
};

// Something of a module in the runtime's `_casters`.
Ref helper(const char *module, const char *name);

}  // namespace bindweed
