"""Matmul and the BLAS calls."""

import ml_dtypes
import numpy as np
import pytest
from support.compute import run
from support.cpu import needs_bf16
from support.descs import F32, chosen, plain
from support.reference import assert_close
from support.releases import only_on

import dnnl

TYPE = dnnl.memory.data_type


@pytest.mark.parametrize(
    ("left", "right", "bias"),
    [
        ((5, 7), (7, 3), (1, 3)),
        ((2, 5, 7), (2, 7, 3), (2, 5, 3)),
        ((2, 1, 5, 7), (1, 4, 7, 3), None),
    ],
)
def test_matmul(engine, random, left, right, bias):
    inputs = {"src": random(*left), "weights": random(*right)}
    expected = inputs["src"] @ inputs["weights"]
    if bias:
        inputs["bias"] = random(*bias)
        expected += inputs["bias"]
    mds = [plain(array.shape) for array in (*inputs.values(), expected)]
    assert_close(run(dnnl.matmul, dnnl.matmul.primitive_desc(engine, *mds), **inputs), expected)


@needs_bf16
def test_bf16_matmul(engine, random):
    src, weights = (random(*shape, dtype=ml_dtypes.bfloat16) for shape in ((5, 32), (32, 16)))
    mds = plain(src.shape, TYPE.bf16), chosen(weights.shape, TYPE.bf16), plain((5, 16))
    found = run(dnnl.matmul, dnnl.matmul.primitive_desc(engine, *mds), src=src, weights=weights)
    assert_close(found, src.astype(np.float64) @ weights.astype(np.float64))


def test_int8_matmul_with_scales_and_a_zero_point(engine, random):
    src, weights = random(5, 16, dtype=np.uint8), random(16, 8, dtype=np.int8)
    scales, zero_point = random(8) / 100, np.array([7], np.int32)
    attr = dnnl.primitive_attr()
    attr.set_scales_mask(dnnl.DNNL_ARG_WEIGHTS, 1 << 1)
    attr.set_zero_points_mask(dnnl.DNNL_ARG_SRC, 0)
    mds = plain(src.shape, TYPE.u8), plain(weights.shape, TYPE.s8), plain((5, 8))
    extra = {
        dnnl.DNNL_ARG_ATTR_SCALES | dnnl.DNNL_ARG_WEIGHTS: scales,
        dnnl.DNNL_ARG_ATTR_ZERO_POINTS | dnnl.DNNL_ARG_SRC: zero_point,
    }
    pd = dnnl.matmul.primitive_desc(engine, *mds, attr)
    found = run(dnnl.matmul, pd, src=src, weights=weights, extra=extra)
    assert_close(found, (src - zero_point) @ weights * scales)


@only_on(">=3.9")
def test_sparse_matmul(engine, random):
    src, weights = np.maximum(random(4, 6), 0), random(6, 3)
    rows, columns = np.nonzero(src)
    starts = np.searchsorted(rows, range(5))
    csr = dnnl.memory.desc.csr(src.shape, F32, len(rows), TYPE.s32, TYPE.s32)
    buffers = [src[rows, columns], columns.astype(np.int32), starts.astype(np.int32)]
    pd = dnnl.matmul.primitive_desc(engine, csr, plain(weights.shape), plain((4, 3)))
    found = run(dnnl.matmul, pd, src=dnnl.memory(csr, engine, buffers), weights=weights)
    assert_close(found, src @ weights)


@pytest.mark.parametrize("transb", "NT")
@pytest.mark.parametrize("transa", "NT")
def test_sgemm(random, transa, transb):
    a, b, c = random(4, 6), random(6, 5), random(4, 8)
    expected = np.hstack([2 * a @ b + 0.5 * c[:, :5], c[:, 5:]])
    a, b = (m.T.copy() if trans == "T" else m for m, trans in ((a, transa), (b, transb)))
    assert dnnl.sgemm(transa, transb, 4, 5, 6, 2, a, a.shape[1], b, b.shape[1], 0.5, c, 8) is None
    assert_close(c, expected)


@pytest.mark.parametrize(("offsetc", "shape"), [("F", (1, 1)), ("C", (4, 1)), ("R", (1, 5))])
@pytest.mark.parametrize(("name", "dtype"), [("gemm_u8s8s32", np.uint8), ("gemm_s8s8s32", np.int8)])
def test_integer_gemm(random, name, dtype, offsetc, shape):
    # Without VNNI, oneDNN halves the weights to stay in 16 bits: small even ones stay exact.
    a, b = random(4, 6, dtype=dtype), random(6, 5, dtype=np.int8) // 4 * 2
    c, offsets = random(4, 5, dtype=np.int32), random(*shape, dtype=np.int32)
    expected = (a.astype(int) - 3) @ (b.astype(int) + 2) + c + offsets
    getattr(dnnl, name)("N", "N", offsetc, 4, 5, 6, 1, a, 6, 3, b, 5, -2, 1, c, 5, offsets)
    assert_close(c, expected, 0)
