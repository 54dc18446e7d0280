// Before 3.13, a matmul can misplace matrices that are not evenly spaced over several batch
// dimensions, and weights of one row that have gaps between them. They are copied.
// Releases: <3.13
#include "idle_strides.hpp"
#include "common.hpp"

namespace dnnl::workarounds::matmul_uneven_batch {

Changes changes(const Operation &op) {
    if (ONEDNN_AT_LEAST(3, 13) || op.is_reference()) return {};
    return changes_of(op, [](int key, const Layout &layout) -> std::optional<memory::desc> {
        if (!layout.is_plain() || is_operand(key)) return as_it_is;
        if (key == DNNL_ARG_WEIGHTS && layout.dims.size() > 2 && layout.dims.end()[-2] == 1
            && !is_row_major(layout))
            return row_major(layout);
        const Dims strides =
            with_strides_for(dnnl_matmul, Role::other,
                             {layout.dims, memory::data_type::f32, layout.strides}, {})
                .get_strides();
        for (std::size_t dim = 1; dim + 2 < layout.dims.size(); ++dim)
            if (strides[dim - 1] != strides[dim] * layout.dims[dim]) return row_major(layout);
        return as_it_is;
    });
}

const Workaround entry("misplaces the matrices of a batch", {{dnnl_matmul}},
                       OnCopies<changes>::strikes, OnCopies<changes>::reroute);

}  // namespace dnnl::workarounds::matmul_uneven_batch
