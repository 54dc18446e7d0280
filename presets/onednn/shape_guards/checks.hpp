// The hooks that rules.toml names. Each returns, or throws a bindweed::refusal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <bindweed/box.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include "../native/named_arguments.hpp"

namespace dnnl::shape_guards {

using _native::find;
using _native::NamedArguments;

// memory_desc.cpp

void check_huge_tagged(const memory::dims &dims, memory::data_type type, memory::format_tag tag,
                       bool allow_empty);

// Inline, as programs make these by the thousand. No padding makes 2^32 elements overflow.
inline void check_tagged(const memory::dims &dims, memory::data_type type, memory::format_tag tag,
                         bool allow_empty) {
    std::uint64_t count = 1, seen = 0;
    for (const std::uint64_t size : dims) {
        count *= size ? size : 1;
        seen |= size | count;
    }
    if (seen >> 32) check_huge_tagged(dims, type, tag, allow_empty);
}

void check_strided(const memory::dims &dims, memory::data_type type, const memory::dims &strides,
                   bool allow_empty);
void check_submemory(const memory::desc &parent, const memory::dims &dims,
                     const memory::dims &offsets, bool allow_empty);
void check_reshape(const memory::desc &desc, const memory::dims &dims, bool allow_empty);
void check_permutation(const memory::desc &desc, const std::vector<int> &permutation,
                       bool allow_empty);
void check_sized(memory::data_type type);
void check_sparse_arguments(NamedArguments arguments);

template <class... Named> void check_sparse(const memory::desc &made, const Named &...arguments) {
    if (made) check_sparse_arguments({arguments...});
}

// blob.cpp

void check_blob(const std::vector<std::uint8_t> &blob);

// attributes.cpp

void append_binary(post_ops &ops, algorithm kind, const memory::desc &operand);
void check_groups(const memory::dims &groups);
void check_post_op_arguments(const post_ops &ops, NamedArguments arguments);
void check_post_ops_fit(const primitive_attr &attr, memory::dims dst);

template <class... Named> void check_new_post_op(const post_ops &ops, const Named &...arguments) {
    check_post_op_arguments(ops, {arguments...});
}

// primitive_desc.cpp

void check_before_asking(const char *path, NamedArguments arguments);
void check_primitive_arguments(const char *path, NamedArguments arguments);

template <class... Named> void check_primitive_desc(const char *path, const Named &...arguments) {
    check_before_asking(path, {arguments...});
}

template <class... Named>
void check_accepted(const primitive_desc_base &made, bool allow_empty, const char *path,
                    const Named &...arguments) {
    if (allow_empty && made) check_primitive_arguments(path, {arguments...});
}

// queries.cpp

void check_buffer_index(const memory::desc &desc, int index);
void check_buffer_index(const memory &mem, int index);
void check_post_op_index(const post_ops &ops, int index);
void check_desc_index(int idx);
void check_s64_query(query what);

// gemm.cpp. These check, and then run.

using bindweed::Buffer;
using Dim = dnnl_dim_t;

status run_sgemm(char transa, char transb, Dim m, Dim n, Dim k, float alpha, Buffer a, Dim lda,
                 Buffer b, Dim ldb, float beta, Buffer c, Dim ldc);

// `Item` is that of A: std::uint8_t or std::int8_t.
template <class Item>
status run_integer_gemm(char transa, char transb, char offsetc, Dim m, Dim n, Dim k, float alpha,
                        Buffer a, Dim lda, Item ao, Buffer b, Dim ldb, std::int8_t bo, float beta,
                        Buffer c, Dim ldc, Buffer co);

}  // namespace dnnl::shape_guards
