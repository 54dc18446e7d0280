"""Post-ops and the other attributes: what they compute, and that they read back."""

import numpy as np
import pytest
from support.compute import run, with_post_ops
from support.descs import F32, INFERENCE, chosen, plain
from support.reference import assert_close, convolution
from support.releases import only_on

import dnnl

ALGORITHM = dnnl.algorithm


def matmul(engine, attr):
    return dnnl.matmul.primitive_desc(engine, plain((4, 6)), plain((6, 5)), plain((4, 5)), attr)


def pointwise_convolution(engine, src, weights, dst, ops):
    mds = chosen(src), chosen(weights), chosen(dst)
    geometry = [1, 1], [0, 0], [0, 0]
    return dnnl.convolution_forward.primitive_desc(
        engine, INFERENCE, ALGORITHM.convolution_direct, *mds, *geometry, with_post_ops(ops)
    )


@pytest.fixture
def chain():
    ops = dnnl.post_ops()
    ops.append_sum(0.5)
    ops.append_eltwise(ALGORITHM.eltwise_clip, -0.25, 1)
    ops.append_binary(ALGORITHM.binary_mul, plain((1, 5)))
    return ops


def test_post_ops_run_in_order(engine, random, chain):
    src, weights, dst, factors = random(4, 6), random(6, 5), random(4, 5), random(1, 5)
    expected = np.clip(src @ weights + 0.5 * dst, -0.25, 1) * factors
    extra = {dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP(2) | dnnl.DNNL_ARG_SRC_1: factors}
    pd = matmul(engine, with_post_ops(chain))
    assert_close(run(dnnl.matmul, pd, src=src, weights=weights, dst=dst, extra=extra), expected)


def test_post_ops_read_back(engine, chain):
    ops, kind = (
        matmul(engine, with_post_ops(chain)).get_primitive_attr().get_post_ops(),
        dnnl.primitive.kind,
    )
    assert [ops.kind(i) for i in range(ops.len())] == [kind.sum, kind.eltwise, kind.binary]
    assert ops.get_params_sum(0) == (0.5, 0, dnnl.memory.data_type.undef)
    assert ops.get_params_eltwise(1) == (ALGORITHM.eltwise_clip, -0.25, 1)
    assert ops.get_params_binary(2)[:2] == (ALGORITHM.binary_mul, plain((1, 5)))


def test_prelu_post_op(engine, random):
    src, weights, slopes = random(1, 3, 4, 4), random(5, 3, 1, 1), random(1, 5, 1, 1)
    ops = dnnl.post_ops()
    ops.append_prelu(1 << 1)
    assert ops.get_params_prelu(0) == 1 << 1
    linear = convolution(src, weights, 0, [1, 1], [0, 0], [0, 0])
    pd = pointwise_convolution(engine, src.shape, weights.shape, linear.shape, ops)
    extra = {dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | dnnl.DNNL_ARG_WEIGHTS: slopes}
    found = run(dnnl.convolution_forward, pd, src=src, weights=weights, extra=extra)
    assert_close(found, np.where(linear > 0, linear, slopes * linear))


def test_depthwise_post_op(engine, random):
    src, weights = random(1, 16, 6, 6), random(16, 16, 1, 1)
    kernels, bias = random(16, 1, 1, 3, 3), random(16)
    ops = dnnl.post_ops()
    ops.append_dw(F32, F32, F32, 3, 2, 1)
    assert ops.get_params_dw(0) == (F32, F32, F32, 3, 2, 1)
    pd = pointwise_convolution(engine, src.shape, weights.shape, src.shape, ops)
    fused = dnnl.DNNL_ARG_ATTR_POST_OP_DW
    extra = {fused | dnnl.DNNL_ARG_WEIGHTS: kernels, fused | dnnl.DNNL_ARG_BIAS: bias}
    found = run(dnnl.convolution_forward, pd, src=src, weights=weights, extra=extra)
    first = convolution(src, weights, 0, [1, 1], [0, 0], [0, 0])
    assert_close(found, convolution(first, kernels, bias, [2, 2], [0, 0], [1, 1]))


@only_on(">=3.12")
def test_dropout(engine, random):
    src, weights, mask = random(4, 6), random(6, 5), np.zeros((4, 5), np.uint8)
    attr = dnnl.primitive_attr()
    attr.set_dropout(plain(mask.shape, dnnl.memory.data_type.u8))
    settings = {
        "attr_dropout_mask": mask,
        "attr_dropout_probability": np.array([0.5], np.float32),
        "attr_dropout_seed": np.array([12345], np.int32),
    }
    found = run(dnnl.matmul, matmul(engine, attr), src=src, weights=weights, **settings)
    assert 0 < mask.sum() < mask.size
    assert_close(found, src @ weights * mask * 2)


@pytest.mark.parametrize(
    ("name", "member"),
    [
        ("scratchpad_mode", "user"),
        ("scratchpad_mode", "library"),
        ("fpmath_mode", "bf16"),
        pytest.param("accumulation_mode", "relaxed", marks=only_on(">=3.4")),
    ],
)
def test_a_mode_reaches_the_descriptor(engine, name, member):
    attr, mode = dnnl.primitive_attr(), getattr(dnnl, name)[member]
    getattr(attr, f"set_{name}")(mode)
    found = getattr(matmul(engine, attr).get_primitive_attr(), f"get_{name}")()
    assert found is mode or found == (mode, False)  # fpmath_mode also says whether it covers ints


def test_rnn_quantization_reads_back():
    attr = dnnl.primitive_attr()
    attr.set_rnn_data_qparams(64, 128)
    attr.set_rnn_weights_qparams(0b11000, [0.5, 0.25])
    attr.set_rnn_weights_projection_qparams(0, [2])
    assert attr.get_rnn_data_qparams() == (64, 128)
    assert attr.get_rnn_weights_qparams() == (0b11000, [0.5, 0.25])
    assert attr.get_rnn_weights_projection_qparams() == (0, [2])
