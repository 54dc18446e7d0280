// A matmul that widens its weights sets up the registers for unpacking 4-bit values only if the
// weights have 4 bits. Beside 8-bit weights it misreads such zero points, so it gets them wider.
// Releases: >=3.11
#include "matmul.hpp"

namespace dnnl::workarounds::matmul_4_bit_zero_points {

bool is_misread(const Operation &op, int key, const guards::Values &table) {
    return key == weights_zero_points && bits_of(table.type) == 4
           && !op[DNNL_ARG_WEIGHTS].is_packed() && loads_rows_of_zero_points(op);
}

const Workaround entry("misreads 4-bit zero points", {{dnnl_matmul}, "brg_"},
                       OnWiderTables<is_misread>::strikes, OnWiderTables<is_misread>::reroute);

}  // namespace dnnl::workarounds::matmul_4_bit_zero_points
