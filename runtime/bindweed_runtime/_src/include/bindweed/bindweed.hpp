// What every shim includes. The casters of rarer types are included only where they are used.
#pragma once

#include "casters/functions.hpp"
#include "casters/lasting.hpp"
#include "casters/raw_items.hpp"
#include "handles.hpp"

// The engine compiles the casters of these types, with Python's own functions inlined.
#define BINDWEED_COMMON_TYPES(X)                                                               \
    X(bool)                                                                                    \
    X(int)                                                                                     \
    X(unsigned) X(long) X(unsigned long) X(float) X(double) X(std::string) X(std::vector<int>) \
        X(std::vector<long>) X(std::vector<float>) X(std::vector<double>)

#define BINDWEED_DECLARE(T)                                     \
    extern template void bindweed::load_slot<T>(Value, Call &); \
    extern template bindweed::Ref bindweed::cast_slot<T>(Slot &, Call &);
BINDWEED_COMMON_TYPES(BINDWEED_DECLARE)
