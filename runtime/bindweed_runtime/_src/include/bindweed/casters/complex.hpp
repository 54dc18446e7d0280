// std::complex, and C's `_Complex`.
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

template <class T> using Complex =
    std::conditional_t<sizeof(T) == 4, _Complex float,
                       std::conditional_t<sizeof(T) == 8, _Complex double, _Complex long double>>;

template <class T> struct ComplexCaster : Like<Complex<T>, std::complex<T>> {
    static Complex<T> from(std::complex<T> value) { return {value.real(), value.imag()}; }
    static std::complex<T> to(Complex<T> value) { return {__real__ value, __imag__ value}; }
};

template <> struct Caster<Complex<float>> : ComplexCaster<float> {};
template <> struct Caster<Complex<double>> : ComplexCaster<double> {};
template <> struct Caster<Complex<long double>> : ComplexCaster<long double> {};

}  // namespace bindweed
