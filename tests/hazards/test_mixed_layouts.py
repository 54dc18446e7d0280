"""Kernels that walk all their tensors with the offsets of one still give NumPy's result."""

import numpy as np
import pytest
from support.compute import run
from support.descs import INFERENCE, TRAINING, desc

import dnnl

DIMS = [2, 5, 3, 4]
TAGS = pytest.mark.parametrize("tag", ["nhwc", "chwn", "nChw8c"])
X, GRADIENT = np.random.default_rng(0).normal(size=[2, *DIMS]).astype(np.float32)


def image(tag, of="f32"):
    return desc(DIMS, tag, of)


@TAGS
def test_layer_normalization(engine, tag):
    src, dst, flags = image("nchw"), image(tag), dnnl.normalization_flags.none
    kind = dnnl.layer_normalization_forward
    pd = kind.primitive_desc(engine, INFERENCE, src, dst, 1e-5, flags)
    expected = (X - X.mean(-1, keepdims=True)) / np.sqrt(X.var(-1, keepdims=True) + 1e-5)
    result = run(kind, pd, src=X)
    np.testing.assert_allclose(result, expected, atol=1e-4)


@TAGS
def test_binary_with_an_8_bit_result(engine, tag):
    x, src, dst = (X * 10).astype(np.int8), image("nchw", "s8"), image(tag, "s8")
    pd = dnnl.binary.primitive_desc(engine, dnnl.algorithm.binary_add, src, src, dst)
    result = run(dnnl.binary, pd, src_0=x, src_1=x)
    assert (result == 2 * x).all()


@TAGS
def test_softmax_backward(engine, tag):
    y = np.exp(X) / np.exp(X).sum(1, keepdims=True)
    data, gradient, how = image("nchw"), image(tag), dnnl.algorithm.softmax_accurate
    hint = dnnl.softmax_forward.primitive_desc(engine, TRAINING, how, data, data, 1)
    pd = dnnl.softmax_backward.primitive_desc(engine, how, gradient, gradient, data, 1, hint)
    result = run(dnnl.softmax_backward, pd, "diff_src", dst=y, diff_dst=GRADIENT)
    expected = y * (GRADIENT - (GRADIENT * y).sum(1, keepdims=True))
    np.testing.assert_allclose(result, expected, atol=1e-5)


@TAGS
def test_prelu_backward(engine, tag):
    data, gradient, slopes = image("nchw"), image(tag), np.full(DIMS, 0.25, np.float32)
    hint = dnnl.prelu_forward.primitive_desc(engine, TRAINING, data, data, data)
    pd = dnnl.prelu_backward.primitive_desc(engine, data, data, gradient, data, gradient, hint)
    outputs = ["diff_src", "diff_weights"]
    result = run(dnnl.prelu_backward, pd, outputs, src=X, weights=slopes, diff_dst=GRADIENT)[
        "diff_src"
    ]
    np.testing.assert_allclose(result, np.where(X > 0, GRADIENT, GRADIENT / 4))


@TAGS
def test_lrn_backward(engine, tag):
    data, how, settings = image("nchw"), dnnl.algorithm.lrn_across_channels, (3, 0.5, 0.75, 1.0)
    hint = dnnl.lrn_forward.primitive_desc(engine, TRAINING, how, data, data, *settings)

    def backward(gradient):
        pd = dnnl.lrn_backward.primitive_desc(
            engine, how, gradient, gradient, data, *settings, hint
        )
        return run(dnnl.lrn_backward, pd, "diff_src", src=X, diff_dst=GRADIENT)

    np.testing.assert_allclose(backward(image(tag)), backward(data), atol=1e-5)


def test_one_channel_keeps_the_kernel_for_channels_last(engine):
    """Such an image is also row-major, but with those strides no fast kernel takes it."""
    mds = desc([3, 1, 28, 28], "nhwc"), desc([64, 1, 3, 3]), desc([3, 64, 26, 26], "nhwc")
    how = dnnl.prop_kind.forward_inference, dnnl.algorithm.convolution_direct
    pd = dnnl.convolution_forward.primitive_desc(engine, *how, *mds, [1, 1], [0, 0], [0, 0])
    assert not pd.impl_info_str().startswith("ref")
