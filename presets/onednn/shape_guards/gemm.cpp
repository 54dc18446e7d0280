// The BLAS-like functions, whose matrices are row-major.
#include "../workarounds/gemm_without_terms.hpp"
#include "checks.hpp"
#include "expect.hpp"

namespace dnnl::shape_guards {
namespace {

struct Matrix {
    Buffer buffer;
    Dim stride;
    std::size_t item_bytes;
};

// A matrix's rows as they lie in memory, in bytes.
struct Rows {
    std::uintptr_t start;
    Dim count, length, stride;

    Dim reach() const { return count && length ? plus(times(count - 1, stride), length) : 0; }
};

// oneDNN also takes 'P', for a packed matrix that no public function can make.
bool is_transposed(const char *name, char flag) {
    if (flag == 'T' || flag == 't') return true;
    if (flag != 'N' && flag != 'n') refuse(name, "'N' or 'T'", text("character ", int(flag)));
    return false;
}

void expect_bytes(const char *name, Buffer buffer, Dim bytes, const std::string &use) {
    if (bytes == 0) return;
    if (!buffer.data) refuse(name, text("a buffer for ", use), "a null pointer");
    if (bytes >= most_bytes || buffer.bytes < std::size_t(bytes))
        refuse(name, text("at least ", bytes, " bytes for ", use), buffer.bytes);
}

Rows checked_rows(const char *name, const char *stride_name, Matrix matrix, Dim rows, Dim columns,
                  bool transposed) {
    if (transposed) std::swap(rows, columns);
    if (matrix.stride < std::max<Dim>(columns, 1))
        refuse(stride_name, text("at least ", std::max<Dim>(columns, 1), ", a row of ", name),
               matrix.stride);
    const Rows found{reinterpret_cast<std::uintptr_t>(matrix.buffer.data), rows,
                     times(columns, matrix.item_bytes), times(matrix.stride, matrix.item_bytes)};
    const bool fits = matrix.buffer.data && std::size_t(found.reach()) <= matrix.buffer.bytes;
    if (!fits || found.reach() >= most_bytes)
        expect_bytes(name, matrix.buffer, found.reach(),
                     text(rows, " rows of ", columns, " with ", stride_name, " = ", matrix.stride));
    return found;
}

// Row by row, as blocks of one larger matrix interleave without sharing an element.
bool overlap(Rows left, Rows right) {
    while (left.reach() && right.reach()) {
        if (right.start < left.start) std::swap(left, right);
        if (left.start + left.reach() <= right.start) return false;
        if (right.start < left.start + left.length) return true;
        left.start += left.stride;
        --left.count;
    }
    return false;
}

void check_matrices(char transa, char transb, Dim m, Dim n, Dim k, Matrix a, Matrix b, Matrix c) {
    expect_within("M", m, 0, INT64_MAX);
    expect_within("N", n, 0, INT64_MAX);
    expect_within("K", k, 0, INT64_MAX);
    const Rows left = checked_rows("A", "lda", a, m, k, is_transposed("transa", transa));
    const Rows right = checked_rows("B", "ldb", b, k, n, is_transposed("transb", transb));
    const Rows result = checked_rows("C", "ldc", c, m, n, false);
    if (overlap(result, left)) refuse("C", "a buffer of its own", "one that overlaps A");
    if (overlap(result, right)) refuse("C", "a buffer of its own", "one that overlaps B");
}

void check_offsets(char offsetc, Dim m, Dim n, Buffer offsets) {
    const char flag = offsetc & ~0x20;  // upper case
    if (flag != 'F' && flag != 'C' && flag != 'R')
        refuse("offsetc", "'F', 'C' or 'R'", text("character ", int(offsetc)));
    const Dim count = std::max<Dim>(flag == 'C' ? m : flag == 'R' ? n : 1, 1);
    const Dim bytes = times(count, sizeof(std::int32_t));
    if (!offsets.data || offsets.bytes < std::size_t(bytes))
        expect_bytes("co", offsets, bytes, text(count, " offsets with offsetc = '", offsetc, "'"));
}

template <class Item> Item *items(Buffer buffer) { return static_cast<Item *>(buffer.data); }

template <class... Given> status integer_gemm(std::uint8_t, Given... given) {
    return gemm_u8s8s32(given...);
}
template <class... Given> status integer_gemm(std::int8_t, Given... given) {
    return gemm_s8s8s32(given...);
}

}  // namespace

status run_sgemm(char transa, char transb, Dim m, Dim n, Dim k, float alpha, Buffer a, Dim lda,
                 Buffer b, Dim ldb, float beta, Buffer c, Dim ldc) {
    check_matrices(transa, transb, m, n, k, {a, lda, 4}, {b, ldb, 4}, {c, ldc, 4});
    if (m == 0 || n == 0) return status::success;
    if (k > 0)
        return sgemm(transa, transb, m, n, k, alpha, items<float>(a), lda, items<float>(b), ldb,
                     beta, items<float>(c), ldc);
    return workarounds::gemm_without_terms::scale(m, n, beta, items<float>(c), ldc);
}

template <class Item>
status run_integer_gemm(char transa, char transb, char offsetc, Dim m, Dim n, Dim k, float alpha,
                        Buffer a, Dim lda, Item ao, Buffer b, Dim ldb, std::int8_t bo, float beta,
                        Buffer c, Dim ldc, Buffer co) {
    check_matrices(transa, transb, m, n, k, {a, lda, 1}, {b, ldb, 1}, {c, ldc, 4});
    check_offsets(offsetc, m, n, co);
    if (m == 0 || n == 0) return status::success;
    const auto result = items<std::int32_t>(c), offsets = items<std::int32_t>(co);
    if (k > 0)
        return integer_gemm(ao, transa, transb, offsetc, m, n, k, alpha, items<Item>(a), lda, ao,
                            items<std::int8_t>(b), ldb, bo, beta, result, ldc, offsets);
    return workarounds::gemm_without_terms::scale_and_offset(offsetc, m, n, beta, result, ldc,
                                                             offsets);
}

template decltype(run_integer_gemm<std::uint8_t>) run_integer_gemm<std::uint8_t>;
template decltype(run_integer_gemm<std::int8_t>) run_integer_gemm<std::int8_t>;

}  // namespace dnnl::shape_guards
