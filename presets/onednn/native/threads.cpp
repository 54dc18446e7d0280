#include "threads.hpp"

#include <pthread.h>

#include <atomic>

#include <bindweed/shim.hpp>
#include <oneapi/dnnl/dnnl.hpp>

// Weak, so that they bind to whichever OpenMP runtime oneDNN itself brought, if any.
extern "C" {
[[gnu::weak]] int omp_get_max_threads();
[[gnu::weak]] void omp_set_num_threads(int count);
[[gnu::weak]] int omp_pause_resource_all(int kind);
}

namespace dnnl::_native {
namespace {

constexpr bool uses_openmp = DNNL_CPU_THREADING_RUNTIME == DNNL_RUNTIME_OMP;
constexpr int omp_pause_soft = 1;

std::atomic<int> chosen_count{0};  // 0 leaves the choice to OpenMP

void require_openmp() {
    if (!uses_openmp) throw error(dnnl_unimplemented, "this build of oneDNN does not use OpenMP");
}

// A child has only the thread that forked. It would wait for ever for that thread's OpenMP
// workers, or for a lock that another thread's call held.
void before_fork() {
    bindweed::pause_calls();
    if (uses_openmp && omp_pause_resource_all) omp_pause_resource_all(omp_pause_soft);
}

void after_fork() { bindweed::resume_calls(); }

[[gnu::constructor]] void watch_forks() { pthread_atfork(before_fork, after_fork, after_fork); }

}  // namespace

void apply_thread_count() {
    // Asks OpenMP each time, as another library may have changed this thread's setting.
    const int count = chosen_count.load(std::memory_order_relaxed);
    if (count != 0 && omp_get_max_threads() != count) omp_set_num_threads(count);
}

void set_thread_count(int count) {
    require_openmp();
    chosen_count = count;
    apply_thread_count();
}

int get_thread_count() {
    if (DNNL_CPU_THREADING_RUNTIME == DNNL_RUNTIME_SEQ) return 1;
    require_openmp();
    apply_thread_count();
    return omp_get_max_threads();
}

}  // namespace dnnl::_native
