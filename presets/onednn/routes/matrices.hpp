// Views of f32 matrices and their products, for the steps that are written out in C++.
#pragma once

#include <algorithm>
#include <vector>

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::routes {

struct Matrix {
    using Size = dnnl_dim_t;

    Matrix transposed() const { return {data, columns, rows, stride, !is_transposed}; }
    Matrix some_rows(Size first, Size count) const {
        return {data + first * (is_transposed ? 1 : stride), count, columns, stride, is_transposed};
    }
    Matrix some_columns(Size first, Size count) const {
        return transposed().some_rows(first, count).transposed();
    }

    // A row, if the matrix is not transposed.
    float *operator[](Size row) const { return data + row * stride; }

    float *data;
    Size rows, columns, stride;
    bool is_transposed = false;
};

// `to` must not be transposed in any of these.
inline void multiply(const Matrix &left, const Matrix &right, const Matrix &to, bool adds = false) {
    error::wrap_c_api(dnnl_sgemm(left.is_transposed ? 'T' : 'N', right.is_transposed ? 'T' : 'N',
                                 to.rows, to.columns, left.columns, 1, left.data, left.stride,
                                 right.data, right.stride, adds, to.data, to.stride),
                      "could not multiply two matrices");
}

inline void add_product(const Matrix &left, const Matrix &right, const Matrix &to) {
    multiply(left, right, to, /*adds=*/true);
}

// A stride of 0 repeats one row of `from`, and null data stands for zeros.
inline void assign(const Matrix &from, const Matrix &to) {
    for (Matrix::Size row = 0; row < to.rows; ++row) {
        if (from.data) std::copy_n(from[row], to.columns, to[row]);
        else std::fill_n(to[row], to.columns, 0.0f);
    }
}

inline void add_column_sums(const Matrix &from, float *to) {
    std::vector<double> sums(from.columns);
    for (Matrix::Size row = 0; row < from.rows; ++row)
        for (Matrix::Size column = 0; column < from.columns; ++column)
            sums[column] += from[row][column];
    for (Matrix::Size column = 0; column < from.columns; ++column) to[column] += sums[column];
}

}  // namespace dnnl::routes
