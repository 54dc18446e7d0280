// Given a result without elements, oneDNN returns from some calls at once, though that leaves the
// gradients of the weights unset, and crashes in others. So it is not called, and they are zeroed.
// Releases: >=3.2
#include "empty_results.hpp"

#include "common.hpp"

namespace dnnl::workarounds {

void zero_gradients(const guards::Call &call, const stream &queue) {
    // An RNN adds to the gradients of its weights.
    if (!call.signature.is_backward || call.signature.kind == dnnl_rnn) return;
    for (const guards::Argument &argument : call.arguments)
        if (argument.slot->is_output && !argument.layout().is_empty())
            fill_with_zeros(queue, memory(argument.memory->handle, /*weak=*/true));
}

}  // namespace dnnl::workarounds
