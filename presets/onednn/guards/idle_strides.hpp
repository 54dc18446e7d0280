// The stride of a dimension of size 1 means nothing, and oneDNN's comparisons and caches pass over
// it. Yet kernels step by it, or tell channels-first from channels-last by it, and the cache then
// hands a kernel that was misled to sound callers too. So oneDNN sees only the usual strides.
#pragma once

#include <string_view>

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::guards {

// Each of these gives a descriptor that oneDNN finds equal to `md`.

memory::desc with_usual_strides(const memory::desc &md);
memory::desc as_matmul_argument(const memory::desc &md);
memory::desc as_rnn_argument(std::string_view name, const memory::desc &md);

}  // namespace dnnl::guards
