// One call of a primitive descriptor's constructor.
#pragma once

#include "../native/named_arguments.hpp"
#include "expect.hpp"

namespace dnnl::shape_guards {

using _native::NamedArgument;
using _native::NamedArguments;

inline bool contains(std::string_view whole, std::string_view part) {
    return whole.find(part) != std::string_view::npos;
}

struct Call {
    std::string path;  // as in ".sum.primitive_desc", so that a name can be matched whole
    NamedArguments arguments;

    template <class... Names> bool is(Names... names) const {
        return (contains(path, names) || ...);
    }

    template <class T> const T *get(std::string_view name) const {
        return _native::find<T>(arguments, name);
    }

    // Of the first of these descriptors that the overload has; empty if it has none.
    Dims dims(std::initializer_list<const char *> names) const {
        for (const char *name : names) {
            if (const auto *desc = get<memory::desc>(name)) return desc->get_dims();
            if (const auto *mem = get<memory>(name)) return mem->get_desc().get_dims();
        }
        return {};
    }

    Dims src() const {
        return dims({"src_desc", "diff_src_desc", "src_layer_desc", "src_md", "src0", "src"});
    }

    Dims dst() const {
        return dims({"dst_desc", "diff_dst_desc", "dst_layer_desc", "dst_md", "dst"});
    }

    const char *src_name() const {
        return get<memory::desc>("src_desc") ? "src_desc" : "diff_src_desc";
    }
};

}  // namespace dnnl::shape_guards
