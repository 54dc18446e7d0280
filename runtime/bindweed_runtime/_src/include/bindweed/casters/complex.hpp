// std::complex.
#pragma once

#include <complex>

#include "numbers.hpp"

namespace bindweed {

template <class T> struct Caster<std::complex<T>> {
    static std::string name() { return "complex"; }
    static int fit(Value value, bool deep) {
        if (python::kind_of(value) & python::complex) return exact + (sizeof(T) == 8);
        return Caster<T>::fit(value, deep) ? converted - 20 + (sizeof(T) == 8) : no_fit;
    }
    static std::complex<T> load(Value value, Call &call) {
        if (!fit(value, true)) python::mismatch(name(), value);
        const Ref number = python::call(python::import("builtins", "complex"), {value});
        return {Caster<T>::load(python::attribute(number, "real"), call),
                Caster<T>::load(python::attribute(number, "imag"), call)};
    }
    static Ref cast(std::complex<T> value, Call &) {
        return python::call(python::import("builtins", "complex"),
                            {cast_real(value.real()), cast_real(value.imag())});
    }
};

}  // namespace bindweed
