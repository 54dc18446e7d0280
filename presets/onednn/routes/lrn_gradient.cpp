#include "lrn_gradient.hpp"

#include "../guards/thread_count.hpp"
#include "copies.hpp"

namespace dnnl::routes {
namespace {

constexpr dnnl_dim_t elements_for_a_thread = 1 << 15;  // five such buffers fit a cache of 1 MiB
constexpr dnnl_dim_t most_pieces = 32;                 // as each has steps of its own

// A column of pixels, each `step` elements after the last.
memory::desc column(dnnl_data_type_t type, dnnl_dim_t pixels, dnnl_dim_t channels,
                    dnnl_dim_t step) {
    return {{1, channels, pixels, 1}, memory::data_type(type), {pixels * step, 1, step, step}};
}

// The caller's workspace is for other tensors, so the forward pass runs again.
void add_both_passes(Route &route, Operation op, const Tensor &src, const Tensor &diff_dst,
                     const Tensor &diff_src, std::optional<Tensor> &room_for_workspace) {
    Operation forward = op;
    forward.prop_kind = dnnl_forward_training;
    forward.tensors = {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, diff_src}};
    if (!forward.describe()) throw NoImplementation();
    const memory::desc md = forward.pd.workspace_desc();
    if (!room_for_workspace || room_for_workspace->md.get_size() < md.get_size())
        room_for_workspace = route.temporary(md);
    const Tensor workspace = room_for_workspace->viewed(md);
    forward.tensors.emplace(DNNL_ARG_WORKSPACE, workspace);
    route.add(forward);
    op.tensors = {{DNNL_ARG_SRC, src},
                  {DNNL_ARG_DIFF_DST, diff_dst},
                  {DNNL_ARG_DIFF_SRC, diff_src},
                  {DNNL_ARG_WORKSPACE, workspace}};
    route.add(op);
}

}  // namespace

void add_lrn_gradient_in_pieces(Route &route, const Operation &op, dnnl_data_type_t type) {
    const dnnl_dim_t channels = op.src().dims[1], wide = (channels + 15) / 16 * 16;
    const dnnl_dim_t pixels = op.src().elements() / channels;
    const dnnl_dim_t in_cache = elements_for_a_thread * std::max(guards::thread_count(), 1) / wide;
    const dnnl_dim_t piece = std::min(pixels, std::max(in_cache, pixels / most_pieces + 1));

    const memory::desc md = guards::channels_last(op.src());
    const Tensor src = converted(route, op.tensors.at(DNNL_ARG_SRC), md);
    const Tensor diff_dst = converted(route, op.tensors.at(DNNL_ARG_DIFF_DST), md);
    const Tensor &given = op.tensors.at(DNNL_ARG_DIFF_SRC);
    const bool writes_directly = given.md == md;
    const Tensor diff_src = writes_directly ? given : route.temporary(md);

    const auto buffer = [&] { return route.temporary(column(type, piece, wide, wide)); };
    const Tensor wide_src = buffer(), wide_diff_dst = buffer(), wide_diff_src = buffer();
    fill_with_zeros(route, wide_src);
    fill_with_zeros(route, wide_diff_dst);
    std::optional<Tensor> workspace;
    for (dnnl_dim_t first = 0; first < pixels; first += piece) {
        const dnnl_dim_t count = std::min(piece, pixels - first);
        const auto part_of = [&](const Tensor &whole) {
            const std::size_t shift = first * channels * guards::bits_of(whole.layout.type) / 8;
            return whole.viewed(column(whole.layout.type, count, channels, channels), shift);
        };
        const memory::desc real = column(type, count, channels, wide);
        const memory::desc all = column(type, count, wide, wide);
        copy(route, part_of(src), wide_src.viewed(real));
        copy(route, part_of(diff_dst), wide_diff_dst.viewed(real));
        add_both_passes(route, op, wide_src.viewed(all), wide_diff_dst.viewed(all),
                        wide_diff_src.viewed(all), workspace);
        copy(route, wide_diff_src.viewed(real), part_of(diff_src));
    }
    if (!writes_directly) copy(route, diff_src, given);
}

}  // namespace dnnl::routes
