// Programs carry a state forward in place. But in a call of one step, a GRU and the brgemm kernels
// write the new state while they still read the old one. That is copied first, as is a state that
// the new one overlaps in any other way.
// Releases: >=3.2
#include "rnn.hpp"

namespace dnnl::workarounds::rnn_state_in_place {

struct State {
    Tensor first, last;
    bool is_safe_in_place;

    bool is_overwritten(const Frame &frame) const {
        const auto read = std::uintptr_t(frame.address(first));
        const auto written = std::uintptr_t(frame.address(last));
        if (read == written && is_safe_in_place) return false;
        return read < written + last.layout.parts[0].reach
               && written < read + first.layout.parts[0].reach;
    }
};

// A backward pass has read all of one gradient before it writes the other. So has a forward pass
// of several steps through one layer.
bool strikes(const Operation &op) {
    if (op.is_backward() || !op.has(DNNL_ARG_SRC_ITER) || !op.has(DNNL_ARG_DST_ITER)) return false;
    const Dims &dims = op[DNNL_ARG_SRC_ITER].dims;
    return op.src().dims[0] == 1 || dims[0] * dims[1] > 1;
}

void reroute(Route &route, Operation op) {
    const bool writes_early =
        op.src().dims[0] == 1 && is_left_to_right(op) && (resets_first(op) || op.uses("brgemm"));
    std::vector<State> states;
    Operation on_copies = op;
    const auto add_state = [&](int first_key, int last_key, bool is_safe) {
        const Tensor &first = op.tensors.at(first_key), &last = op.tensors.at(last_key);
        states.push_back({first, last, is_safe && first.md == last.md});
        on_copies.tensors.at(first_key) = route.temporary(first.md);
    };
    add_state(DNNL_ARG_SRC_ITER, DNNL_ARG_DST_ITER, !writes_early);
    if (op.has(DNNL_ARG_SRC_ITER_C)) add_state(DNNL_ARG_SRC_ITER_C, DNNL_ARG_DST_ITER_C, true);

    const auto is_any_overwritten = [states](const Frame &frame) {
        return std::any_of(states.begin(), states.end(),
                           [&](const State &each) { return each.is_overwritten(frame); });
    };
    const auto add_on_copied_states = [&] {
        for (const int key : {DNNL_ARG_SRC_ITER, DNNL_ARG_SRC_ITER_C})
            if (op.has(key)) copy(route, op.tensors.at(key), on_copies.tensors.at(key));
        route.pass_on(on_copies);
    };
    route.add_choice(is_any_overwritten, add_on_copied_states, [&] { route.pass_on(op); });
}

const Workaround entry("overwrites a state that it still reads", {{dnnl_rnn}}, strikes, reroute);

}  // namespace dnnl::workarounds::rnn_state_in_place
