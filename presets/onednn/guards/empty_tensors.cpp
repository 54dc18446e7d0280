// Calls with a tensor that has no elements. Those with an empty result never reach oneDNN.
#include "call.hpp"

namespace dnnl::guards {
namespace {

// What the operation makes, or in a backward pass the gradient of that.
bool is_result(const Signature &signature, int key) {
    const int first = signature.is_backward ? DNNL_ARG_DIFF_DST_0 : DNNL_ARG_DST_0;
    return key >= first && key <= first + 2;
}

}  // namespace

void check_empty_tensors(Call &call) {
    const Argument *empty_input = nullptr, *full_result = nullptr;
    for (const Argument &argument : call.arguments) {
        if (argument.slot->kind != Slot::Kind::tensor) continue;
        if (argument.layout().is_empty()) {
            if (!argument.slot->is_output) empty_input = &argument;
        } else if (is_result(call.signature, argument.slot->key)) {
            full_result = &argument;
        }
    }
    call.has_empty_result = !full_result;
    if (!full_result || !empty_input || call.signature.kind == dnnl_concat) return;
    call.refuse(empty_input->slot->key,
                "must have elements, but is " + describe(empty_input->layout().dims)
                    + ": oneDNN does not sum over nothing, and "
                    + call.signature.name_of(full_result->slot->key) + " is not empty");
}

}  // namespace dnnl::guards
