// The casters of numbers and enums.
#include <cmath>

#include "engine.hpp"

namespace bindweed {
namespace {

bool is_signed(char format) { return format >= 'a'; }

// The width, and where no overload has a value's own type, the rank: the highest that fits wins.
constexpr std::pair<int, int> width_and_rank(char format) {
    switch (format) {
    case 'i': return {32, 7};
    case 'q': return {64, 8};
    case 'Q': return {64, 5};
    case 'I': return {32, 6};
    case 'h': return {16, 3};
    case 'H': return {16, 4};
    case 'b': return {8, 2};
    default: return {format == '?' ? 1 : 8, 1};
    }
}

// Whether the int is in range.
inline bool read_integer(Value number, char format, word &value) {
    int overflow;
    value = PyLong_AsLongLongAndOverflow(number, &overflow);
    const int unused = 64 - width_and_rank(format).first;
    if (!overflow && is_signed(format))
        return word(std::uint64_t(value) << unused) >> unused == value;
    if (!overflow) return value >= 0 && std::uint64_t(value) <= UINT64_MAX >> unused;
    if (format != 'Q') return false;
    value = PyLong_AsUnsignedLongLong(number);
    return !PyErr_Occurred() || (PyErr_Clear(), false);
}

[[noreturn]] void out_of_range(Value number, char format) {
    raise(ask("out_of_range", {number, str({&format, 1})}));
}

}  // namespace

int fit_integer(Value value, char format) {
    const unsigned kind = python::kind_of(value), odd = python::boolean | python::enumerator;
    if (format == '?' && kind & python::boolean) return exact;
    if (!(kind & python::integer)) return no_fit;
    if (format == '?') return kind & odd ? no_fit : converted - 10;
    const int level = kind & odd ? converted : exact;
    word unused;
    if (!read_integer(PyLong_Check(value) ? value : Ref(PyNumber_Index(value)), format, unused))
        return level;
    return level + (char(kind >> 16) == format ? 10 : width_and_rank(format).second);
}

[[gnu::noinline]] word load_rare_integer(Value value, char format) {
    word result;
    if (value == Py_True || value == Py_False) return value == Py_True;
    const unsigned kind = python::kind_of(value);
    if (format == '?' ? !fit_integer(value, format) : !(kind & python::integer))
        python::mismatch(format == '?' ? "bool" : "int", value);
    if (kind & python::boolean) return PyObject_IsTrue(value) > 0;
    const Ref number(PyNumber_Index(value));
    if (!read_integer(number, format, result)) out_of_range(number, format);
    return result;
}

word load_integer(Value value, char format) {
    word result;
    if (PyLong_CheckExact(value) && read_integer(value, format, result)) return result;
    return load_rare_integer(value, format);
}

Ref cast_integer(word value, char format) {
    if (format == '?') return Ref::to(value ? Py_True : Py_False);
    return Ref(format == 'Q' ? PyLong_FromUnsignedLongLong(value) : PyLong_FromLongLong(value));
}

int fit_real(Value value, char format) {
    const unsigned kind = python::kind_of(value);
    if (kind & python::enumerator) return no_fit;
    if (kind & python::integer) return converted - (format == 'f' ? 5 : 4);
    if (!(kind & python::real)) return no_fit;
    const bool has_same_width = (format == 'f') == (char(kind >> 16) == 'f');
    return (kind & python::boolean ? converted : exact) + has_same_width;
}

double load_real(Value value, char format) {
    constexpr double most_for_float = 3.4028235677973362e38;  // more would round to infinity
    if (!PyFloat_CheckExact(value) && !fit_real(value, format)) python::mismatch("float", value);
    const double number = PyFloat_AsDouble(value);
    if (number == -1 && PyErr_Occurred()) throw python_error();
    if (format == 'f' && std::fabs(number) > most_for_float && std::isfinite(number))
        out_of_range(cast_real(number), format);
    return number;
}

Ref cast_real(double value) { return Ref(PyFloat_FromDouble(value)); }

std::string EnumClass::name() const { return name_in_package(path); }

bool EnumClass::has(Value value) {
    if (cls) return object_of(Py_TYPE(value)) == cls;
    if (!(python::kind_of(value) & python::enumerator)) return false;
    // If it is of this enum, then the class is built already.
    if (python::attribute(value, "_binding_") != ask("enum_at", {str(path)})) return false;
    cls = Py_NewRef(object_of(Py_TYPE(value)));
    return true;
}

word EnumClass::load(Value value) {
    word result;
    if (!has(value)) python::mismatch(name(), value);
    if (!read_integer(value, format, result)) out_of_range(value, format);
    return result;
}

Ref EnumClass::cast(word value) {
    if (!members) members = python::attribute(ask("enum_at", {str(path)}), "members").release();
    return look_up(members, cast_integer(value, format));
}

}  // namespace bindweed
