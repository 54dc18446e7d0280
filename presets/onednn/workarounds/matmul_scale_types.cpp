// A fast matmul reads the scale of its result as f32, whatever its type, and likewise a lone scale
// of the weights that has a mask. It misreads their 8-bit scales too. It gets all these as f32.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::matmul_scale_types {

bool is_misread(const Operation &op, int key, const guards::Values &table) {
    if (op.is_reference() || !(key & DNNL_ARG_ATTR_SCALES)) return false;
    const bool is_lone = table.source == DNNL_ARG_WEIGHTS && table.mask != 0 && !op.is_runtime()
                         && op.count_of(table) == 1;
    return table.source == DNNL_ARG_DST || is_lone || bits_of(table.type) == 8;
}

const Workaround entry("misreads the type of the scales", {{dnnl_matmul}},
                       OnWiderTables<is_misread>::strikes, OnWiderTables<is_misread>::reroute);

}  // namespace dnnl::workarounds::matmul_scale_types
