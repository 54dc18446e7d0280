"""Eltwise, PReLU, softmax and binary."""

import math

import numpy as np
import pytest
from support.compute import run
from support.descs import INFERENCE, TRAINING, plain
from support.reference import assert_close, assert_gradients, sigmoid
from support.releases import only_on

import dnnl

ALPHA, BETA = 0.25, 0.75
ELTWISE = {
    "abs": np.abs,
    "clip": lambda src: np.clip(src, ALPHA, BETA),
    "clip_v2": lambda src: np.clip(src, ALPHA, BETA),
    "elu": lambda src: np.where(src > 0, src, ALPHA * np.expm1(src)),
    "exp": np.exp,
    "gelu_erf": lambda src: src / 2 * (1 + np.vectorize(math.erf)(src / math.sqrt(2))),
    "gelu_tanh": lambda src: src * sigmoid(math.sqrt(8 / math.pi) * (src + 0.044715 * src**3)),
    "hardsigmoid": lambda src: np.clip(ALPHA * src + BETA, 0, 1),
    "hardswish": lambda src: src * np.clip(ALPHA * src + BETA, 0, 1),
    "linear": lambda src: ALPHA * src + BETA,
    "log": np.log,
    "logistic": sigmoid,
    "mish": lambda src: src * np.tanh(np.logaddexp(0, src)),
    "pow": lambda src: ALPHA * src**BETA,
    "relu": lambda src: np.where(src > 0, src, ALPHA * src),
    "soft_relu": lambda src: np.logaddexp(0, ALPHA * src) / ALPHA,
    "sqrt": np.sqrt,
    "square": np.square,
    "swish": lambda src: src * sigmoid(ALPHA * src),
    "tanh": np.tanh,
}
FROM_DST = "_use_dst_for_bwd"
ALSO_FROM_DST = ["clip_v2", "elu", "exp", "logistic", "relu", "sqrt", "tanh"]
BINARY = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "max": np.maximum,
    "min": np.minimum,
    "ge": np.greater_equal,
    "gt": np.greater,
    "le": np.less_equal,
    "lt": np.less,
    "eq": np.equal,
    "ne": np.not_equal,
}


@pytest.mark.parametrize("name", [*ELTWISE, *(name + FROM_DST for name in ALSO_FROM_DST)])
def test_eltwise(engine, random, name):
    algorithm, reference = dnnl.algorithm[f"eltwise_{name}"], ELTWISE[name.removesuffix(FROM_DST)]
    src, diff_dst, md = 2 * random(2, 19), random(2, 19), plain((2, 19))
    if name.startswith(("log", "pow", "sqrt")) and not name.startswith("logistic"):
        src = np.abs(src) + 0.1
    hint = dnnl.eltwise_forward.primitive_desc(engine, TRAINING, algorithm, md, md, ALPHA, BETA)
    dst = run(dnnl.eltwise_forward, hint, src=src)
    assert_close(dst, reference(src))

    pd = dnnl.eltwise_backward.primitive_desc(engine, algorithm, md, md, md, ALPHA, BETA, hint)
    data = {"dst": dst} if name.endswith(FROM_DST) else {"src": src}
    found = run(dnnl.eltwise_backward, pd, ["diff_src"], diff_dst=diff_dst, **data)
    assert_gradients(lambda src: reference(src), {"src": src}, diff_dst, found)


def test_round_goes_to_even(engine):
    src, md = np.array([0.5, 1.5, -2.5, 2.6], np.float32), plain((4,))
    pd = dnnl.eltwise_forward.primitive_desc(
        engine, INFERENCE, dnnl.algorithm.eltwise_round, md, md
    )
    assert run(dnnl.eltwise_forward, pd, src=src).tolist() == [0, 2, -2, 3]


@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 3, 1), (2, 3, 4)])
def test_prelu(engine, random, shape):
    def reference(src, weights):
        return np.where(src > 0, src, weights * src)

    inputs, diff_dst = {"src": random(2, 3, 4), "weights": random(*shape)}, random(2, 3, 4)
    md, weights = plain((2, 3, 4)), plain(shape)
    hint = dnnl.prelu_forward.primitive_desc(engine, TRAINING, md, weights, md)
    assert_close(run(dnnl.prelu_forward, hint, **inputs), reference(**inputs))

    pd = dnnl.prelu_backward.primitive_desc(engine, md, weights, md, weights, md, hint)
    found = run(dnnl.prelu_backward, pd, ["diff_src", "diff_weights"], diff_dst=diff_dst, **inputs)
    assert_gradients(reference, inputs, diff_dst, found)


@pytest.mark.parametrize("axis", [0, 1, 2])
@pytest.mark.parametrize("name", ["softmax_accurate", "softmax_log"])
def test_softmax(engine, random, name, axis):
    def reference(src):
        logarithm = src - np.logaddexp.reduce(src, axis, keepdims=True)
        return logarithm if name == "softmax_log" else np.exp(logarithm)

    algorithm, md = dnnl.algorithm[name], plain((2, 3, 5))
    src, diff_dst = 3 * random(2, 3, 5), random(2, 3, 5)
    hint = dnnl.softmax_forward.primitive_desc(engine, TRAINING, algorithm, md, md, axis)
    dst = run(dnnl.softmax_forward, hint, src=src)
    assert_close(dst, reference(src))

    pd = dnnl.softmax_backward.primitive_desc(engine, algorithm, md, md, md, axis, hint)
    found = run(dnnl.softmax_backward, pd, ["diff_src"], dst=dst, diff_dst=diff_dst)
    assert_gradients(reference, {"src": src}, diff_dst, found)


@pytest.mark.parametrize("shape", [(2, 3, 8), (1, 3, 1)])
@pytest.mark.parametrize("name", BINARY)
def test_binary(engine, random, name, shape):
    # Few distinct values, so that some compare equal; none is zero.
    left, right = (np.floor(2 * random(*dims)) + 0.5 for dims in ((2, 3, 8), shape))
    algorithm, md = dnnl.algorithm[f"binary_{name}"], plain(left.shape)
    pd = dnnl.binary.primitive_desc(engine, algorithm, md, plain(shape), md)
    assert_close(run(dnnl.binary, pd, src_0=left, src_1=right), BINARY[name](left, right))


@only_on(">=3.7")
def test_select(engine, random):
    left, right, condition = random(3, 8), random(3, 8), (random(3, 8) > 0).astype(np.int8)
    md, mask = plain((3, 8)), plain((3, 8), dnnl.memory.data_type.s8)
    pd = dnnl.binary.primitive_desc(engine, dnnl.algorithm.binary_select, md, md, mask, md)
    found = run(dnnl.binary, pd, src_0=left, src_1=right, src_2=condition)
    assert_close(found, np.where(condition, left, right))
