// `dnnl::version()` gives a C struct, for which every import would have to build all of dnnl.c.
#pragma once

#include <tuple>

#include <oneapi/dnnl/dnnl.h>

namespace dnnl::_native {

inline std::tuple<int, int, int> loaded_version() {
    const dnnl_version_t *found = dnnl_version();
    return {found->major, found->minor, found->patch};
}

}  // namespace dnnl::_native
