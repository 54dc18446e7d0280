// The arguments that a primitive takes, worked out once when it is made.
#pragma once

#include <algorithm>
#include <cstdint>

#include "origins.hpp"

namespace dnnl::guards {

struct Slot {
    enum class Kind {
        tensor,     // has exactly the expected layout
        values,     // a table of scales or the like
        bytes,      // at least as large as the expected layout
        tolerated,  // may be passed, and is not used
    };

    int key;
    Kind kind;
    bool is_output = false;
    Layout expected = Layout();
    Values values = {};

    // The serial of the last memory that fitted. Threads share it through relaxed atomics.
    mutable std::uint64_t last_fit = 0;
};

// As a program spells it; empty if the key is no argument.
std::string spell_argument(int key, dnnl_primitive_kind_t kind);

struct Signature {
    Signature(const_dnnl_primitive_desc_t pd, const Origin *origin);

    dnnl_primitive_kind_t kind = dnnl_undefined_primitive;
    bool is_normalization = false;
    bool is_backward = false;
    bool is_runtime = false;  // shapes arrive with the arguments
    bool is_sparse = false;
    bool has_empty_tensor = false;
    bool knows_attributes;  // false if the C API made the descriptor
    std::size_t required = 0;
    std::vector<Slot> slots;  // by key

    const Slot *find(int key) const {
        const auto slot =
            std::lower_bound(slots.begin(), slots.end(), key,
                             [](const Slot &each, int key) { return each.key < key; });
        return slot != slots.end() && slot->key == key ? &*slot : nullptr;
    }

    // As a program spells it: `DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS`.
    std::string name_of(int key) const;
};

}  // namespace dnnl::guards
