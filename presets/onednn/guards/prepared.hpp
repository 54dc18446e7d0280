// What the constructor of a primitive descriptor gets in place of the caller's arguments.
#pragma once

#include <string_view>
#include <tuple>
#include <type_traits>

#include "../workarounds/empty_dimensions.hpp"
#include "origins.hpp"

namespace dnnl::guards {

// Only the kinds that need a treatment of their own.
template <class Pd> constexpr dnnl_primitive_kind_t kind_of() {
    if (std::is_base_of_v<rnn_primitive_desc_base, Pd>) return dnnl_rnn;
    if (std::is_same_v<Pd, matmul::primitive_desc>) return dnnl_matmul;
    if (std::is_same_v<Pd, binary::primitive_desc>) return dnnl_binary;
    const bool resamples = std::is_same_v<Pd, resampling_forward::primitive_desc>
                           || std::is_same_v<Pd, resampling_backward::primitive_desc>;
    return resamples ? dnnl_resampling : dnnl_undefined_primitive;
}

// It first reads each argument of the constructor, and then gives the one to pass for each.
class Prepare {
public:
    Prepare(dnnl_primitive_kind_t kind, dnnl_dim_t size_for_zero)
        : kind_(kind), size_for_zero_(size_for_zero) {}

    void read(std::string_view name, const memory::desc &md);
    void read(std::string_view, const resampling_forward::primitive_desc &hint);
    template <class T> void read(std::string_view, const T &) {}

    memory::desc operator()(std::string_view name, const memory::desc &given) const;
    primitive_attr operator()(std::string_view, const primitive_attr &attr) const {
        return with_user_scratchpad(attr);
    }
    template <class T> const T &operator()(std::string_view, const T &value) const { return value; }

private:
    dnnl_primitive_kind_t kind_;
    dnnl_dim_t size_for_zero_;
    memory::desc result_{nullptr};  // the destination or its gradient, where that matters
};

// Becomes a descriptor of the class whose constructor it is passed to.
template <class... Named>
struct Prepared {
    std::tuple<Named...> arguments;

    template <class Pd, class = std::enable_if_t<std::is_base_of_v<primitive_desc_base, Pd>>>
    operator Pd() const {
        const auto make = [](const Named &...each) {
            Prepare prepare(kind_of<Pd>(), workarounds::size_for_zero<Pd>(each...));
            (prepare.read(each.name, each.value), ...);
            return Pd(prepare(each.name, each.value)...);
        };
        return std::apply(make, arguments);
    }
};

template <class... Named>
Prepared<Named...> prepared(const Named &...arguments) {
    return {{arguments...}};
}

}  // namespace dnnl::guards
