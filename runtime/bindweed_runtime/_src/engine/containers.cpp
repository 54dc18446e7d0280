// What the casters of containers share.
#include "engine.hpp"

namespace bindweed {
namespace {

// The worst fit of any item, where `fits` has the test for each item in turn.
int worst_fit(const Snapshot &items, std::initializer_list<int (*)(Value, bool)> fits, int worst) {
    for (std::size_t i = 0; worst != no_fit && i < items.size(); ++i)
        worst = std::min(worst, fits.begin()[i % fits.size()](items[i], true));
    return worst;
}

}  // namespace

int fit_sequence(Value value, bool deep, int (*fit_item)(Value, bool), unsigned kinds,
                 std::size_t length) {
    const unsigned kind = python::kind_of(value);
    const int best = (kind & python::list_or_tuple ? exact : converted) + 10;
    if (!(kind & kinds)) return no_fit;
    if (!deep) return best;
    const Py_ssize_t size = PyObject_Size(value);
    if (size < 0) return PyErr_Clear(), no_fit;  // as of an array without dimensions
    if (length != any_length && length != std::size_t(size)) return 1;  // for an error with both
    return worst_fit(Snapshot(value), {fit_item}, best);
}

int fit_mapping(Value value, bool deep, int (*fit_key)(Value, bool), int (*fit_item)(Value, bool)) {
    if (!(python::kind_of(value) & python::mapping)) return no_fit;
    return deep ? worst_fit(Snapshot(value, true), {fit_key, fit_item}, exact + 10) : exact;
}

int fit_tuple(Value value, bool deep, std::initializer_list<int (*)(Value, bool)> fit_items) {
    if (!(python::kind_of(value) & (deep ? python::list_or_tuple : python::sequence)))
        return no_fit;
    if (!deep) return exact;
    const Snapshot items(value);
    return items.size() == fit_items.size() ? worst_fit(items, fit_items, exact + 10) : no_fit;
}

Value require_kind(Value value, unsigned kinds, std::string (*name)()) {
    if (!(python::kind_of(value) & kinds)) python::mismatch(name(), value);
    return value;
}

void require_length(const Snapshot &items, std::size_t length, python::Error error) {
    if (items.size() == length) return;
    python::raise(error, "expected " + std::to_string(length) + " items, got "
                             + std::to_string(items.size()));
}

std::string concatenated(std::initializer_list<std::string_view> parts) {
    std::string all;
    for (const std::string_view part : parts) all += part;
    return all;
}

std::string joined(std::initializer_list<std::string> names) {
    std::string all;
    for (const std::string &name : names) all += (all.empty() ? "" : ", ") + name;
    return all;
}

}  // namespace bindweed
