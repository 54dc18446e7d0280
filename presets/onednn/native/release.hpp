// Compares the release of oneDNN's headers, in `#if` and in code.
#pragma once

#include <oneapi/dnnl/dnnl_version.h>

#define ONEDNN_AT_LEAST(major, minor) \
    (DNNL_VERSION_MAJOR > (major)     \
     || (DNNL_VERSION_MAJOR == (major) && DNNL_VERSION_MINOR >= (minor)))
