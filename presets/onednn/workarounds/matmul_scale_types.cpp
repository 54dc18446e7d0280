// A fast matmul reads the scale of its result as f32, whatever its type, and misreads 8-bit scales
// of the weights. It gets them as f32.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::matmul_scale_types {

bool is_misread(const Operation &op, int key, const guards::Values &table) {
    return !op.is_reference() && key & DNNL_ARG_ATTR_SCALES
           && (table.source == DNNL_ARG_DST || bits_of(table.type) == 8);
}

const Workaround entry("misreads the type of the scales", {{dnnl_matmul}},
                       OnWiderTables<is_misread>::strikes, OnWiderTables<is_misread>::reroute);

}  // namespace dnnl::workarounds::matmul_scale_types
