// A reorder reads the first scale as f32 and the first zero point as s32, whatever their type. It
// uses that if it is the only one, and may read past a short table. Such tables are applied by a
// binary op.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::reorder_table_types {

bool strikes(const Operation &op) {
    return std::any_of(op.tables.begin(), op.tables.end(), [&](const auto &entry) {
        const guards::Values &table = entry.second.values;
        const int bits = bits_of(table.type);
        return bits < 32 && (table.source == DNNL_ARG_DST || op.count_of(table) * bits < 32);
    });
}

const Workaround entry("misreads the type of a scale or a zero point", {{dnnl_reorder}}, strikes,
                       unfuse_reorder);

}  // namespace dnnl::workarounds::reorder_table_types
