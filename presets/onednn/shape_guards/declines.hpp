// Arguments that oneDNN is sure to decline before any kernel does arithmetic on them.
#pragma once

#include "call.hpp"

namespace dnnl::shape_guards {

// Whether a window of `kernel` does not take `wide` to `narrow`. It wraps round as oneDNN does.
inline bool misses(Dim wide, Dim narrow, std::uint64_t kernel, Dim dilation, Dim stride, Dim left,
                   Dim right) {
    if (stride <= 0 || dilation < 0 || left < 0) return true;
    const std::uint64_t reach = (kernel - 1) * (std::uint64_t(dilation) + 1) + 1;
    return std::uint64_t(Dim(wide - reach + left + right) / stride) + 1 != std::uint64_t(narrow);
}

// For convolution, deconvolution and pooling. No list may be too short for the source.
inline bool declines_window(const Call &call) {
    Dims wide = call.src(), narrow = call.dst();
    if (wide.size() < 3 || wide.size() > 5) return true;
    if (narrow.size() != wide.size()) return !call.is("pooling");
    if (call.is("deconvolution")) std::swap(wide, narrow);

    const std::size_t rank = wide.size() - 2;
    const Dims *given = call.get<Dims>("kernel");
    const Dims kernel = given ? *given : call.dims({"weights_desc", "diff_weights_desc"});
    if (kernel.size() < rank) return true;
    for (std::size_t dim = 0; dim < rank; ++dim) {
        const auto at = [&](const char *name) {
            const Dims *values = call.get<Dims>(name);
            return values ? (*values)[dim] : 0;
        };
        const Dim size = kernel[given ? dim : kernel.size() - rank + dim];
        if (misses(wide[dim + 2], narrow[dim + 2], size, at(given ? "dilation" : "dilates"),
                   at("strides"), at("padding_l"), at("padding_r")))
            return true;
    }
    return false;
}

// oneDNN indexes its array of dimensions by the axis, and then compares the other dimensions.
inline bool declines_concat(const Call &call, int axis) {
    const auto &sources = *call.get<std::vector<memory::desc>>("srcs");
    if (sources.empty()) return true;
    if (axis < -1 || axis >= DNNL_MAX_NDIMS) return false;  // -1 reads the field before it
    const Dims first = sources[0].get_dims();
    const auto differs = [&](const memory::desc &other) {
        Dims dims = other.get_dims();
        if (dims.size() != first.size()) return true;
        if (axis >= 0 && axis < int(dims.size())) dims[axis] = first[axis];
        return dims != first;
    };
    const auto *dst = call.get<memory::desc>("dst");
    return (dst && differs(*dst)) || std::any_of(sources.begin(), sources.end(), differs);
}

}  // namespace dnnl::shape_guards
