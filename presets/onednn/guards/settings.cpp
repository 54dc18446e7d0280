#include "hooks.hpp"

namespace dnnl::guards {
namespace {

status require_in_time(status result) {
    if (result == status::success) return result;
    throw error(static_cast<dnnl_status_t>(result),
                "the CPU's instruction set can be chosen only once, and only before the first "
                "primitive descriptor or query of it");
}

}  // namespace

status choose_isa(cpu_isa isa) { return require_in_time(set_max_cpu_isa(isa)); }

status choose_isa(cpu_isa_hints hints) { return require_in_time(set_cpu_isa_hints(hints)); }

}  // namespace dnnl::guards
