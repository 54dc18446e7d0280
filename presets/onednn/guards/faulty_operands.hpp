// The ways in which kernels look up the operand of a post-op in the wrong place. The table in
// faulty_kernels.cpp says which kernel has which.
#pragma once

#include "signature.hpp"

namespace dnnl::guards {

bool misplaces_channel_operand(const Signature &signature);
bool has_operand_for_one_pixel(const Signature &signature);
bool misrepeats_row_operand(const Signature &signature);
bool overruns_operand(const Signature &signature);
bool forgets_to_swap_operand(const Signature &signature);
bool fixes_operand_too_early(const Signature &signature);

}  // namespace dnnl::guards
