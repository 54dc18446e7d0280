// What the constructor of a primitive descriptor gets in place of the caller's arguments.
#pragma once

#include <optional>
#include <type_traits>
#include <vector>

#include "../workarounds/empty_dimensions.hpp"
#include "origins.hpp"

namespace dnnl::guards {

// Only for the classes that need a treatment of their own.
template <class Pd> constexpr dnnl_primitive_kind_t kind_of() {
    if (std::is_base_of_v<rnn_primitive_desc_base, Pd>) return dnnl_rnn;
    if (std::is_same_v<Pd, matmul::primitive_desc>) return dnnl_matmul;
    if (std::is_same_v<Pd, binary::primitive_desc>) return dnnl_binary;
    if (std::is_same_v<Pd, sum::primitive_desc>) return dnnl_sum;
    if (std::is_same_v<Pd, concat::primitive_desc>) return dnnl_concat;
    if (std::is_same_v<Pd, prelu_backward::primitive_desc>) return dnnl_prelu;
    const bool resamples = std::is_same_v<Pd, resampling_forward::primitive_desc>
                           || std::is_same_v<Pd, resampling_backward::primitive_desc>;
    return resamples ? dnnl_resampling : dnnl_undefined_primitive;
}

// Gives the argument to pass in place of each, and owns those that it makes.
class Prepare {
public:
    Prepare(dnnl_primitive_kind_t kind, _native::NamedArguments arguments);
    ~Prepare();

    const memory::desc &operator()(const char *name, const memory::desc &given);
    const primitive_attr &operator()(const char *, const primitive_attr &given);
    template <class T> const T &operator()(const char *, const T &value) { return value; }

private:
    dnnl_primitive_kind_t kind_;
    dnnl_dim_t size_for_zero_;
    memory::desc result_{nullptr};     // the destination or its gradient, where that matters
    std::vector<memory::desc> descs_;  // with room for all, so that none moves
    std::optional<primitive_attr> attr_;
};

// Becomes a descriptor of the class whose constructor it is passed to.
template <class Make> struct Prepared {
    Make make;

    template <class Pd, class = std::enable_if_t<std::is_base_of_v<primitive_desc_base, Pd>>>
    operator Pd() const {
        return make(static_cast<Pd *>(nullptr));
    }
};

template <class... Named> auto prepared(const Named &...arguments) {
    const auto make = [&](auto *of_class) {
        using Pd = std::remove_pointer_t<decltype(of_class)>;
        Prepare prepare(kind_of<Pd>(), {arguments...});
        return Pd(prepare(arguments.name, arguments.value)...);
    };
    return Prepared<decltype(make)>{make};
}

}  // namespace dnnl::guards
