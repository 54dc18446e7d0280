// The brgemm kernel cuts a batch into parts, unless the channels alone give the threads enough
// work, and then uses the attention of the first part for all. The weights are copied to the plain
// layout that the other kernel takes.
// Releases: >=3.11
#include "../guards/thread_count.hpp"
#include "common.hpp"

namespace dnnl::workarounds::augru_split_batch {

constexpr dnnl_dim_t least_batch_to_cut = 8, widest_block = 64;

bool strikes(const Operation &op) {
    if (op.is_backward() || !op.has(DNNL_ARG_AUGRU_ATTENTION)) return false;
    const dnnl_dim_t channels = op[DNNL_ARG_WEIGHTS_LAYER].dims.back();
    const int threads = guards::thread_count();  // 0 if it is unknown
    return op.src().dims[1] >= least_batch_to_cut
           && (threads == 0 || channels <= 2 * widest_block * threads);
}

void reroute(Route &route, Operation op) {
    add_on_copies(route, op,
                  changes_of(op, [](int key, const Layout &layout) -> std::optional<memory::desc> {
                      if (is_weights(key)) return row_major(layout);
                      return as_it_is;
                  }));
}

const Workaround entry("misplaces the attention", {{dnnl_rnn}, "brgemm"}, strikes, reroute);

}  // namespace dnnl::workarounds::augru_split_batch
