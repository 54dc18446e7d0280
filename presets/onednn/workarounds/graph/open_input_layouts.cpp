// The layout `any` leaves the choice to oneDNN, but on an input many ops then divide by zero. Such
// an input is made row-major.
// Releases: >=3.13
#include "../../graph_guards/logical_tensor.hpp"
#include "direct_calls.hpp"

namespace dnnl::graph_guards {

void settle_layouts(LogicalTensors &inputs) {
    for (logical_tensor &lt : inputs)
        if (lt.get_layout_type() == logical_tensor::layout_type::any)
            lt = row_major(lt, lt.get_property_type());
}

}  // namespace dnnl::graph_guards
