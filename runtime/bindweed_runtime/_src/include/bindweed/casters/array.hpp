// Any array without a copy: NumPy's, a buffer, a DLPack object, a `Pointer`, a cffi pointer or
// None.
#pragma once

#include "sequences.hpp"

namespace bindweed {

// `data` is its first item. `bytes` reaches to the end of the last, unless a stride is negative.
struct Array : Buffer {
    std::string dtype;  // as NumPy names it; empty for a pointer or None, which have no shape
    std::int64_t item_size = 1;
    std::vector<std::int64_t> shape, strides;  // the strides are in bytes
    Value owner = nullptr;                     // keeps the bytes in place; the call holds it
    bool has_dtype = false;                    // unlike `bytes`, which may stand for any data
    bool is_numpys = false;  // NumPy allocated the bytes, so `owner` hides nothing
};

template <> struct Caster<Array> {
    static std::string name() { return "array | Pointer | None"; }
    static int fit(Value value, bool deep);
    static Array load(Value value, Call &call);
};

// An array is a sequence too, but its rows are not meant.
template <> struct Caster<std::vector<Array>> : SequenceCaster<std::vector<Array>, Array> {
    static int fit(Value value, bool deep) {
        const bool is_list = python::kind_of(value) & python::list_or_tuple;
        return is_list ? SequenceCaster::fit(value, deep) : no_fit;
    }
};

}  // namespace bindweed
