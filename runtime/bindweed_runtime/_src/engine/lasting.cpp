// The functions of lasting.hpp.
#include "engine.hpp"

namespace bindweed {

Ref capsule_of(void *value, void (*destroy)(void *)) {
    const Value capsule = PyCapsule_New(value, nullptr, [](Value self) {
        reinterpret_cast<void (*)(void *)>(PyCapsule_GetContext(self))(
            PyCapsule_GetPointer(self, nullptr));
    });
    if (capsule) PyCapsule_SetContext(capsule, slot(destroy));
    else destroy(value);
    return Ref(capsule);
}

void *value_in(Value capsule) { return PyCapsule_GetPointer(capsule, nullptr); }

Ref helper(const char *module, const char *name) {
    return python::attribute(ask("caster_module", {str(module)}), name);
}

}  // namespace bindweed
