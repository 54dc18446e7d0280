// Interpolate takes the source's last stride for the distance between pixels, though that means
// nothing in an image that is one pixel wide. It runs as a primitive, which is told a stride that
// fits.
// Releases: >=3.13
#include "../../routes/graph/primitives.hpp"
#include "../../routes/graph/windows.hpp"
#include "../../routes/graph/workaround.hpp"

namespace dnnl::graph_routes::narrow_interpolation {

bool strikes(const Subgraph &graph, const OpNotes &op) {
    return op.kind == Kind::Interpolate && spatial_dims(op, graph.dims(op.inputs[0])).back() == 1;
}

const Workaround workaround(strikes, add_as_primitive);

}  // namespace dnnl::graph_routes::narrow_interpolation
