// As the bf16 matmul widens transposed weights, it misplaces groups along K of a size such as 48.
// It then gets the weights row-major. If one group covers a K that is no multiple of 16, it misreads
// 16-bit scales, and gets them as f32.
// Releases: >=3.13
#include "../routes/weight_groups.hpp"
#include "matmul.hpp"

namespace dnnl::workarounds::matmul_transposed_groups {

bool has_group(const Operation &op, const guards::Values &table,
               bool (*test)(dnnl_dim_t group, dnnl_dim_t k)) {
    const Layout &weights = op[DNNL_ARG_WEIGHTS];
    const std::size_t k = weights.dims.size() - 2;
    return table.source == DNNL_ARG_WEIGHTS && table.mask >> k & 1 && table.groups.size() >= 2
           && !is_integer(op.src().type) && is_transposed(weights)
           && test(table.groups.end()[-2], weights.dims[k]);
}

Changes changes(const Operation &op) {
    for (const auto &[key, table] : op.tables)
        if (has_group(op, table.values, straddles_blocks))
            return {{DNNL_ARG_WEIGHTS, row_major(op[DNNL_ARG_WEIGHTS])}};
    return {};
}

bool is_misread(const Operation &op, int key, const guards::Values &table) {
    return key & DNNL_ARG_ATTR_SCALES && has_group(op, table, is_one_ragged_group);
}

constexpr const char *fault = "misreads the groups of transposed weights";
const Workaround::Kernels kernels{{dnnl_matmul}, "brg_matmul:avx512_core_bf16"};
const Workaround on_a_copy(fault, kernels, OnCopies<changes>::strikes, OnCopies<changes>::reroute);
const Workaround widened(fault, kernels, OnWiderTables<is_misread>::strikes,
                         OnWiderTables<is_misread>::reroute);

}  // namespace dnnl::workarounds::matmul_transposed_groups
