// Indexes, which oneDNN tests against one bound at most, and queries that write the wrong type.
#include "../native/release.hpp"
#include "checks.hpp"
#include "expect.hpp"

namespace dnnl::shape_guards {
namespace {

void expect_not_negative(const char *name, int index) {
    if (index < 0) refuse(name, "0 or more (it does not count from the end)", index);
}

}  // namespace

#if ONEDNN_AT_LEAST(3, 9)
void check_buffer_index(const memory::desc &desc, int index) {
    // Asked about a buffer that it lacks, a dense descriptor answers 0 or `undef`.
    if (index > 0 && desc.get_format_kind() == memory::format_kind::sparse)
        expect_within("index", index, 0, desc.get_num_handles() - 1);
    expect_not_negative("index", index);
}

void check_buffer_index(const memory &mem, int index) {
    if (index != 0) expect_within("index", index, 0, mem.get_desc().get_num_handles() - 1);
}
#endif

void check_post_op_index(const post_ops &ops, int index) {
    expect_not_negative("index", index);
    if (index >= ops.len()) refuse("index", text("less than len(), which is ", ops.len()), index);
}

void check_desc_index(int idx) { expect_not_negative("idx", idx); }

void check_s64_query(query what) {
    switch (what) {
    case query::memory_consumption_s64:
    case query::cache_blob_id_size_s64:
    case query::local_size_s64:
    case query::group_size_s64:
    case query::submemory_offset_s64:
#if ONEDNN_AT_LEAST(3, 9) || defined(DNNL_EXPERIMENTAL_SPARSE)
    case query::nnz_s64:
#endif
        return;
    default: refuse("what", "a query whose name ends in _s64", "one whose result has another type");
    }
}

}  // namespace dnnl::shape_guards
