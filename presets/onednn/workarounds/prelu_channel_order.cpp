// The fast PReLU with a weight for each channel takes data for row-major if the channels come
// before the first spatial dimension, wherever the others are. Such data is seen as it lies, with
// three dimensions: all that come before the channels, the channels, and all after them.
// Releases: >=3.11
#include <numeric>

#include "common.hpp"

namespace dnnl::workarounds::prelu_channel_order {

bool strikes(const Operation &op) {
    const Layout &src = op.src();
    return src.is_known_strided() && src.is_plain() && !is_row_major(src) && src.strides[1] != 1
           && src.dims != op[DNNL_ARG_WEIGHTS].dims;
}

// For each dimension, its place from the outermost.
std::vector<int> places_in(const Layout &layout) {
    std::vector<int> order(layout.dims.size()), places(order.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int one, int other) {
        return layout.strides[one] > layout.strides[other];
    });
    for (std::size_t place = 0; place < order.size(); ++place) places[order[place]] = place;
    return places;
}

void reroute(Route &route, Operation op) {
    const std::vector<int> places = places_in(op.src());
    for (auto &[key, tensor] : op.tensors) tensor = tensor.viewed(tensor.md.permute_axes(places));
    add_reshaped(route, op, [channels = places[1]](int, const Dims &dims) {
        Dims merged{1, 1, 1};
        for (int place = 0; place < int(dims.size()); ++place)
            merged[(place >= channels) + (place > channels)] *= dims[place];
        return merged;
    });
}

const Workaround entry("misreads the order of the dimensions", {{dnnl_prelu}, "jit"}, strikes,
                       reroute);

}  // namespace dnnl::workarounds::prelu_channel_order
