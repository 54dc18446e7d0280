// A select post-op in a fast kernel takes a negative condition for false. It misplaces the
// condition in a softmax, and if any operand is broadcast. With AVX2 it overwrites the 0 at which a
// u8 result saturates. The post-ops are then applied apart.
// Releases: >=3.11
#include <cstring>

#include "common.hpp"

namespace dnnl::workarounds::select_condition {

std::vector<Tensor> conditions_of(const Operation &op) {
    std::vector<Tensor> found;
    for (const PostOp &each : op.post_ops)
        if (each.is_select()) found.push_back(each.operands.at(DNNL_ARG_SRC_2));
    return found;
}

bool has_negative_byte(const char *bytes, std::size_t count) {
    std::uint64_t all = 0, word = 0;
    for (std::size_t place = 0; place + 8 <= count; place += 8) {
        std::memcpy(&word, bytes + place, 8);
        all |= word;
    }
    std::memcpy(&word, bytes + count / 8 * 8, count % 8);
    return (all | word) & 0x8080808080808080;
}

bool strikes(const Operation &op) { return !op.is_reference() && !conditions_of(op).empty(); }

void reroute(Route &route, Operation op) {
    const std::vector<Tensor> conditions = conditions_of(op);
    const auto is_misplaced = [&](const Tensor &each) {
        return !is_walked_alike(each.layout, op.dst());
    };
    const bool broadcasts =
        op.any_operand([&](const Layout &each) { return each.dims != op.dst().dims; });
    if (broadcasts || op.kind == dnnl_softmax || op.dst().type == dnnl_u8
        || std::any_of(conditions.begin(), conditions.end(), is_misplaced))
        return unfuse_post_ops(route, op);
    const auto is_any_negative = [conditions](const Frame &frame) {
        return std::any_of(conditions.begin(), conditions.end(), [&](const Tensor &each) {
            return has_negative_byte(frame.address(each), each.layout.parts[0].reach);
        });
    };
    route.add_choice(
        is_any_negative, [&] { unfuse_post_ops(route, op); }, [&] { route.pass_on(op); });
}

const Workaround entry("misreads the condition of a select", {}, strikes, reroute);

}  // namespace dnnl::workarounds::select_condition
