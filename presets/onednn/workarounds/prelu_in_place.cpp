// With a weight for each element, every thread of the fast PReLU goes on into the next one's part
// by the length of the last, partial vector. In place, those elements are multiplied twice. The
// partial vector then gets a call of its own.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::prelu_in_place {

dnnl_dim_t whole_vectors(const Layout &data) {
    const dnnl_dim_t lanes = has_isa(dnnl_cpu_isa_avx512_core) ? 16
                             : has_isa(dnnl_cpu_isa_avx2)      ? 8
                                                               : 4;
    return data.elements() / lanes * lanes;
}

bool strikes(const Operation &op) {
    if (op.is_backward() || !op.dst().is_dense()) return false;
    const dnnl_dim_t head = whole_vectors(op.dst());
    return op[DNNL_ARG_WEIGHTS].dims == op.dst().dims && head != 0 && head != op.dst().elements();
}

void add_part(Route &route, Operation op, dnnl_dim_t first, dnnl_dim_t count) {
    for (auto &[key, tensor] : op.tensors)
        tensor = tensor.viewed({{count}, tensor.md.get_data_type(), Dims()},
                               first * bits_of(tensor.layout.type) / 8);
    route.add(op);
}

void reroute(Route &route, Operation op) {
    const auto is_in_place = [tensors = op.tensors](const Frame &frame) {
        const auto address = [&](int key) { return frame.address(tensors.at(key)); };
        return address(DNNL_ARG_DST) == address(DNNL_ARG_SRC)
               || address(DNNL_ARG_DST) == address(DNNL_ARG_WEIGHTS);
    };
    const auto add_parts = [&, head = whole_vectors(op.dst())] {
        add_part(route, op, 0, head);
        add_part(route, op, head, op.dst().elements() - head);
    };
    route.add_choice(is_in_place, add_parts, [&] { route.pass_on(op); });
}

const Workaround entry("multiplies some elements twice", {{dnnl_prelu}, "jit"}, strikes, reroute);

}  // namespace dnnl::workarounds::prelu_in_place
