// A matmul accepts any mask and groups for the scales and zero points of its inputs, but each
// kernel reads only some rightly. A scale that is the same along K becomes a post-op that
// multiplies. For any other, the inputs are turned into their real values first.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::matmul_input_tables {

// A table of the source or of the weights. Its outer dimension is M or N, the one that is not K.
struct Shape {
    Shape(const Operation &op, const guards::Values &table) {
        const int rank = op[table.source].dims.size();
        const bool is_source = table.source == DNNL_ARG_SRC;
        const int k = rank - (is_source ? 1 : 2), outer = rank - (is_source ? 2 : 1);
        const auto group = [&](int dim) {
            return table.groups.size() < 2 ? 1 : table.groups.end()[dim - rank];
        };
        along_k = table.mask >> k & 1, along_outer = table.mask >> outer & 1;
        k_group = group(k), outer_group = group(outer);
        const int all_batch = (1 << (rank - 2)) - 1;
        along_batch = table.mask & all_batch;
        const Dims &own = op[table.source].dims, &result = op.dst().dims;
        has_whole_batch = (table.mask & all_batch) == all_batch
                          && std::equal(own.begin(), own.end() - 2, result.begin());
    }

    bool along_k, along_outer, along_batch, has_whole_batch;
    dnnl_dim_t k_group, outer_group;
};

bool is_misread(const Operation &op, int key, const guards::Values &table) {
    const bool is_scale = key & DNNL_ARG_ATTR_SCALES, is_int8 = is_integer(op.src().type);
    if (!is_scale && table.source == DNNL_ARG_SRC && !is_int8) return op.uses("brg");
    if (table.mask == 0) return false;
    const Shape shape(op, table);
    // An integer sum takes one scale for each group along K, and without groups one for all.
    if (is_scale && is_int8 && shape.along_k && shape.k_group == 1) return true;
    if (op.is_reference()) return false;
    if (is_int8 && shape.along_k && shape.k_group == 1) return true;  // zero points likewise
    if (table.source == DNNL_ARG_SRC && !is_int8 && shape.along_k) return true;
    if (op.uses("gemm:")) return shape.along_k || shape.along_batch;
    return !shape.along_outer || shape.outer_group > 1
           || (shape.along_batch && !shape.has_whole_batch);
}

// The key of the first such table, or 0.
int misread_table(const Operation &op) {
    for (const int what : {DNNL_ARG_ATTR_ZERO_POINTS, DNNL_ARG_ATTR_SCALES})
        for (const int key : {what | DNNL_ARG_SRC, what | DNNL_ARG_WEIGHTS})
            if (op.has(key) && is_misread(op, key, op.tables.at(key).values)) return key;
    return 0;
}

bool strikes(const Operation &op) { return misread_table(op) != 0; }

void reroute(Route &route, Operation op) {
    if (op.is_runtime()) return route.add_at_each_run(op);
    const int key = misread_table(op);
    if (!(key & DNNL_ARG_ATTR_SCALES) || Shape(op, op.tables.at(key).values).along_k) {
        const bool widens_weights =
            op.src().type == dnnl_f32 && op.tables.at(key).values.source == DNNL_ARG_SRC;
        if (!widens_weights) return add_dequantized(route, op);
        dequantize(route, op, DNNL_ARG_SRC);
        return route.add(op);
    }
    std::vector<PostOp> first{PostOp::binary(dnnl_binary_mul, take_table(route, op, key))};
    if (const auto bias = op.tensors.extract(DNNL_ARG_BIAS)) {
        const memory::desc md(bias.mapped().layout.dims, memory::data_type::f32, Dims());
        first.push_back(PostOp::binary(dnnl_binary_add, converted(route, bias.mapped(), md)));
    }
    op.post_ops.insert(op.post_ops.begin(), first.begin(), first.end());
    add_or_unfuse(route, op);
}

const Workaround entry("misreads the scales or the zero points of an input", {{dnnl_matmul}},
                       strikes, reroute);

}  // namespace dnnl::workarounds::matmul_input_tables
