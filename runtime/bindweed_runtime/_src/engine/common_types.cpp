// The casters that bindweed.hpp leaves to the engine.
#include "engine.hpp"

#define BINDWEED_DEFINE(T)                               \
    template void bindweed::load_slot<T>(Value, Call &); \
    template bindweed::Ref bindweed::cast_slot<T>(Slot &, Call &);
BINDWEED_COMMON_TYPES(BINDWEED_DEFINE)
