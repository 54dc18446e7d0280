// oneDNN's cache ignores the condition of a select post-op, and so hands out a primitive that was
// made for another one. The conditions are therefore noted with the descriptor. Where the kernel
// expects another, the post-ops are applied apart.
// Releases: >=3.11
#include "select_in_cache.hpp"

#include "common.hpp"

namespace dnnl::workarounds::select_in_cache {

std::map<int, memory::desc> conditions_of([[maybe_unused]] const_dnnl_primitive_attr_t attr) {
    std::map<int, memory::desc> found;
#if ONEDNN_AT_LEAST(3, 9)
    const_dnnl_post_ops_t ops;
    dnnl_primitive_attr_get_post_ops(attr, &ops);
    for (int index = 0; index < dnnl_post_ops_len(ops); ++index) {
        if (!guards::is_select(ops, index)) continue;
        algorithm how;
        memory::desc operand, condition;
        post_ops(const_cast<dnnl_post_ops_t>(ops), /*weak=*/true)
            .get_params_binary(index, how, operand, condition);
        if (condition.get_format_kind() != memory::format_kind::any)
            found.emplace(DNNL_ARG_ATTR_MULTIPLE_POST_OP(index) | DNNL_ARG_SRC_2, condition);
    }
#endif
    return found;
}

bool strikes(const Operation &op) {
    bool differs = false;
    op.for_each_tensor([&](int key, const Tensor &tensor) {
        if (is_operand(key) && key % DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE == DNNL_ARG_SRC_2)
            differs |= op.pd.query_md(query::exec_arg_md, key) != tensor.md;
    });
    return differs;
}

const Workaround entry("was made for another condition", {}, strikes, unfuse_post_ops);

}  // namespace dnnl::workarounds::select_in_cache
