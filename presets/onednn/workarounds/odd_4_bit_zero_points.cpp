// oneDNN accepts 4-bit zero points whose rows end inside a byte, and then fails at each execution.
// It gets them as s32.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::odd_4_bit_zero_points {

bool is_misread(const Operation &op, int, const guards::Values &table) {
    if (bits_of(table.type) != 4) return false;
    const Dims dims = dims_of_table(table, op[table.source].dims);
    return std::any_of(dims.begin(), dims.end(),
                       [](dnnl_dim_t size) { return size % 2 != 0 && size != 1; });
}

const Workaround entry("cannot read an odd count of 4-bit zero points", {},
                       OnWiderTables<is_misread>::strikes, OnWiderTables<is_misread>::reroute);

}  // namespace dnnl::workarounds::odd_4_bit_zero_points
