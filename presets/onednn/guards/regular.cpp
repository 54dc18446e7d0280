#include "regular.hpp"

#include "../native/release.hpp"
#include "dense.hpp"
#include "origins.hpp"

namespace dnnl::guards {
namespace {

constexpr std::string_view operand_name = "src1_desc";

bool is_read_as_row_major(primitive::kind kind, std::string_view name, const Layout &layout) {
    if (kind == primitive::kind::rnn)
        return name == "src_layer_desc" || name.find("attention") != name.npos;
    return kind == primitive::kind::matmul
           && (name == "dst_desc" || name == "bias_desc" || name == operand_name
               || has_scattered_batch(layout));
}

void append_binary(post_ops &to, const post_ops &from, int index, const Regular &regular) {
    algorithm how;
    memory::desc operand;
#if ONEDNN_AT_LEAST(3, 9)
    if (is_select(from.get(), index)) {
        memory::desc condition;
        from.get_params_binary(index, how, operand, condition);
        return to.append_binary(how, regular(operand_name, operand),
                                regular(operand_name, condition));
    }
#endif
    from.get_params_binary(index, how, operand);
    to.append_binary(how, regular(operand_name, operand));
}

// oneDNN cannot change a post-op, so all of them are appended anew.
void append(post_ops &to, const post_ops &from, int index, const Regular &regular) {
    float alpha, beta;
    int number;
    algorithm how;
    memory::data_type weights, bias, dst;
    memory::dim kernel, stride, padding;
    switch (from.kind(index)) {
    case primitive::kind::binary:
        return append_binary(to, from, index, regular);
    case primitive::kind::sum:
        from.get_params_sum(index, alpha, number, dst);
        return to.append_sum(alpha, number, dst);
    case primitive::kind::eltwise:
        from.get_params_eltwise(index, how, alpha, beta);
        return to.append_eltwise(how, alpha, beta);
    case primitive::kind::prelu:
        from.get_params_prelu(index, number);
        return to.append_prelu(number);
    default:
        from.get_params_dw(index, weights, bias, dst, kernel, stride, padding);
        return to.append_dw(weights, bias, dst, kernel, stride, padding);
    }
}

}  // namespace

memory::desc Regular::operator()(std::string_view name, const memory::desc &md) const {
    const Layout layout(md.get(/*allow_empty=*/true));
    if (!layout.is_known_strided()) return md;
    if (remedy == Remedy::row_major || is_read_as_row_major(kind, name, layout))
        return row_major(layout);
    return layout.is_irregular() ? without_gaps(layout) : md;
}

primitive_attr Regular::operator()(std::string_view, const primitive_attr &attr) const {
    const post_ops from = attr.get_post_ops();
    post_ops to;
    for (int index = 0; index < from.len(); ++index) append(to, from, index, *this);
    primitive_attr copy = with_user_scratchpad(attr);
    copy.set_post_ops(to);
    return copy;
}

void Regular::use_stand_in(primitive_desc_base &hint) {
    if (const auto origin = origin_of(hint.get(/*allow_empty=*/true)); origin && origin->stand_in)
        hint = *origin->stand_in;
}

// A forward and a backward pass need not both have a stand-in, so the workspace must not change.
void choose_implementation(const primitive_desc_base &stand_in, const primitive_desc_base &pd) {
    skip_faulty_implementations(stand_in);
    if (!stand_in || pd.get_kind() == primitive::kind::pooling) return;
    while (stand_in.workspace_desc() != pd.workspace_desc())
        if (dnnl_primitive_desc_next_impl(stand_in.get()) != dnnl_success) return;
}

std::optional<primitive_desc_base> stand_in_for_reorder(const primitive_desc_base &pd) {
    if (remedy_for(pd) == Remedy::none) return {};
    const Regular regular{primitive::kind::reorder, Remedy::gapless};
    const engine eng = pd.get_engine();
    return reorder::primitive_desc(eng, regular("src_md", pd.src_desc(0)), eng,
                                   regular("dst_md", pd.dst_desc(0)), pd.get_primitive_attr());
}

}  // namespace dnnl::guards
