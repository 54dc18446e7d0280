// One thread count for the whole process, where OpenMP keeps one for each thread.
#pragma once

namespace dnnl::_native {

// Gives the calling thread the count last set. Call it before oneDNN plans or computes anything.
void apply_thread_count();

void set_thread_count(int count);
int get_thread_count();

}  // namespace dnnl::_native
