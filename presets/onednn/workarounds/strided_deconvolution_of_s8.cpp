// Without VNNI, the strided deconvolution of s8 data doubles its result to make up for halved
// weights, which it never asked for. The next kernel runs.
// Releases: >=3.11
#include "common.hpp"

namespace dnnl::workarounds::strided_deconvolution_of_s8 {

bool strikes(const Operation &op) {
    const std::string_view isa = std::string_view(op.kernel).substr(op.kernel.rfind(':') + 1);
    return op.src().type == dnnl_s8 && (isa == "avx512_core" || isa == "avx2");
}

const Workaround entry("doubles its result", {{dnnl_deconvolution}, "brgconv_strided"}, strikes,
                       Workaround::next_kernel);

}  // namespace dnnl::workarounds::strided_deconvolution_of_s8
