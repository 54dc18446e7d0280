// The caster of number.hpp.
#pragma once

#include <bindweed/caster.hpp>

#include "number.hpp"

template <> struct bindweed::Caster<dnnl::_native::number> {
    static std::string name() { return "int | float"; }
    static int fit(Value value, bool) {
        const unsigned kind = python::kind_of(value);  // an array of one item converts too
        const bool converts = kind & python::sequence && python::has_attribute(value, "__float__");
        return kind & python::scalar || converts ? exact : no_fit;
    }
    static dnnl::_native::number load(Value value, Call &) {
        if (!fit(value, true)) python::mismatch(name(), value);
        dnnl::_native::number loaded;
        loaded.value_ = value;
        return loaded;
    }
};
