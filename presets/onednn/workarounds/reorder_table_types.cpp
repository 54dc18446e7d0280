// A reorder reads the first scale as f32 and the first zero point as s32, whatever their type. It
// uses that if it is the only one, and may read past a short table. It gets such tables in 32 bits.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::reorder_table_types {

bool is_misread(const Operation &op, int, const guards::Values &table) {
    return table.source == DNNL_ARG_DST || op.count_of(table) * bits_of(table.type) < 32;
}

const Workaround entry("misreads the type of a scale or a zero point", {{dnnl_reorder}},
                       OnWiderTables<is_misread>::strikes, OnWiderTables<is_misread>::reroute);

}  // namespace dnnl::workarounds::reorder_table_types
