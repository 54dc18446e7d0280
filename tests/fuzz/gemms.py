"""The three gemms with any sizes and buffers. What is accepted must equal NumPy's result."""

import numpy as np
from hypothesis import strategies as st

import dnnl

from .fences import fenced
from .values import numbers, pick, small

_TYPES = {
    "sgemm": (np.float32, np.float32, np.float32),
    "gemm_u8s8s32": (np.uint8, np.int8, np.int32),
    "gemm_s8s8s32": (np.int8, np.int8, np.int32),
}


def _shapes(flags, m, n, k):
    return [(k, m) if flags[0] in "Tt" else (m, k), (n, k) if flags[1] in "Tt" else (k, n), (m, n)]


@st.composite
def cases(draw):
    flags = pick(draw, "NTntP") + pick(draw, "NTnt") + pick(draw, "FCRrx")
    sizes = [draw(small) for _ in range(3)]
    shapes = _shapes(flags, *sizes)
    strides = [max(columns, 1) + pick(draw, [0, 3]) for _, columns in shapes]
    counts = [max((r - 1) * s + c, 0) for (r, c), s in zip(shapes, strides, strict=True)]
    counts.append(max({"C": sizes[0], "F": 1}.get(flags[2], sizes[1]), 1))
    wrong = pick(draw, [None, sizes, strides, counts])
    if wrong:
        index = pick(draw, range(len(wrong)))
        wrong[index] = max(wrong[index] - 1, 0) if wrong is counts else draw(numbers)
    factors = [pick(draw, [1.0, 0.0, 2.0]) for _ in range(2)]
    return pick(draw, list(_TYPES)), flags, sizes, strides, counts, *factors


def _matrix(flat, shape, stride):
    if 0 in shape:
        return np.zeros(shape)
    return flat[np.arange(shape[0])[:, None] * stride + np.arange(shape[1])].astype(float)


def play(name, flags, sizes, strides, counts, alpha, beta):
    buffers = []
    for slot, (count, dtype) in enumerate(zip(counts, [*_TYPES[name], np.int32], strict=True)):
        buffers.append(fenced(slot, count * np.dtype(dtype).itemsize).view(dtype))
        buffers[-1][:] = np.arange(count) % 5 * 2  # even, as int8 kernels may halve them
    (a, b, c, offsets), (lda, ldb, ldc), before = buffers, strides, buffers[2].copy()
    if name == "sgemm":
        dnnl.sgemm(*flags[:2], *sizes, alpha, a, lda, b, ldb, beta, c, ldc)
    else:
        getattr(dnnl, name)(*flags, *sizes, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, offsets)
    if 0 in sizes[:2]:
        return "ran"

    shapes, (m, n, _) = _shapes(flags, *sizes), sizes
    left, right, old = map(_matrix, (a, b, before), shapes, strides)
    expected = (
        alpha * (left.T if flags[0] in "Tt" else left) @ (right.T if flags[1] in "Tt" else right)
    )
    if name != "sgemm":
        expected += {"F": offsets[:1], "C": offsets[:m, None]}.get(flags[2], offsets[:n])
    np.testing.assert_array_equal(_matrix(c, shapes[2], ldc), expected + beta * old)
    return "ran"
