// The gemm-based matmul compiles the addressing of a broadcast operand from the batch's dimensions,
// even if they are not known yet. The matmul is described anew once they are.
// Releases: >=3.2
#include "common.hpp"

namespace dnnl::workarounds::matmul_late_operand {

bool strikes(const Operation &op) {
    const Layout &dst = op.dst();
    if (!dst.is_runtime || dst.dims.size() < 3) return false;
    const bool has_late_middle =
        std::count(dst.dims.begin() + 1, dst.dims.end() - 1, DNNL_RUNTIME_DIM_VAL) != 0;
    return op.any_operand([&](const Layout &operand) {
        return operand.elements() > 1 && (!is_one_row(operand) || has_late_middle);
    });
}

void reroute(Route &route, Operation op) { route.add_at_each_run(op); }

const Workaround entry("misplaces a post-op's operand", {{dnnl_matmul}, "gemm:"}, strikes, reroute);

}  // namespace dnnl::workarounds::matmul_late_operand
