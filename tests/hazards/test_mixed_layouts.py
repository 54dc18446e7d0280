"""Kernels that walk all their tensors with the offsets of one still give NumPy's result."""

import numpy as np
import pytest

import dnnl
from dnnl import memory, prop_kind

DIMS = [2, 5, 3, 4]
TAGS = pytest.mark.parametrize("tag", ["nhwc", "chwn", "nChw8c"])
X, GRADIENT = np.random.default_rng(0).normal(size=[2, *DIMS]).astype(np.float32)


def desc(tag, of="f32"):
    return memory.desc(DIMS, memory.data_type[of], memory.format_tag[tag])


def run(primitive, stream, inputs, outputs):
    """Each input is an array and the layout to give it. Returns the first output."""
    engine = stream.get_engine()
    args = {name: memory.from_array(x, engine).to(md) for name, (x, md) in inputs.items()}
    args |= {name: memory(md, engine) for name, md in outputs.items()}
    primitive.execute(stream, {getattr(dnnl, f"DNNL_ARG_{k}"): v for k, v in args.items()})
    stream.wait()
    return np.asarray(args[next(iter(outputs))])


@TAGS
def test_layer_normalization(engine, stream, tag):
    src, dst, flags = desc("nchw"), desc(tag), dnnl.normalization_flags.none
    kind = dnnl.layer_normalization_forward
    pd = kind.primitive_desc(engine, prop_kind.forward_inference, src, dst, 1e-5, flags)
    expected = (X - X.mean(-1, keepdims=True)) / np.sqrt(X.var(-1, keepdims=True) + 1e-5)
    result = run(kind(pd), stream, {"SRC": (X, src)}, {"DST": dst})
    np.testing.assert_allclose(result, expected, atol=1e-4)


@TAGS
def test_binary_with_an_8_bit_result(engine, stream, tag):
    x, src, dst = (X * 10).astype(np.int8), desc("nchw", "s8"), desc(tag, "s8")
    pd = dnnl.binary.primitive_desc(engine, dnnl.algorithm.binary_add, src, src, dst)
    result = run(dnnl.binary(pd), stream, {"SRC_0": (x, src), "SRC_1": (x, src)}, {"DST": dst})
    assert (result == 2 * x).all()


@TAGS
def test_softmax_backward(engine, stream, tag):
    y = np.exp(X) / np.exp(X).sum(1, keepdims=True)
    data, gradient, how = desc("nchw"), desc(tag), dnnl.algorithm.softmax_accurate
    training = prop_kind.forward_training
    hint = dnnl.softmax_forward.primitive_desc(engine, training, how, data, data, 1)
    pd = dnnl.softmax_backward.primitive_desc(engine, how, gradient, gradient, data, 1, hint)
    inputs = {"DST": (y, data), "DIFF_DST": (GRADIENT, gradient)}
    result = run(dnnl.softmax_backward(pd), stream, inputs, {"DIFF_SRC": gradient})
    expected = y * (GRADIENT - (GRADIENT * y).sum(1, keepdims=True))
    np.testing.assert_allclose(result, expected, atol=1e-5)


@TAGS
def test_prelu_backward(engine, stream, tag):
    data, gradient, slopes = desc("nchw"), desc(tag), np.full(DIMS, 0.25, np.float32)
    hint = dnnl.prelu_forward.primitive_desc(engine, prop_kind.forward_training, data, data, data)
    pd = dnnl.prelu_backward.primitive_desc(engine, data, data, gradient, data, gradient, hint)
    inputs = {"SRC": (X, data), "WEIGHTS": (slopes, data), "DIFF_DST": (GRADIENT, gradient)}
    outputs = {"DIFF_SRC": gradient, "DIFF_WEIGHTS": data}
    result = run(dnnl.prelu_backward(pd), stream, inputs, outputs)
    np.testing.assert_allclose(result, np.where(X > 0, GRADIENT, GRADIENT / 4))


@TAGS
def test_lrn_backward(engine, stream, tag):
    data, how, settings = desc("nchw"), dnnl.algorithm.lrn_across_channels, (3, 0.5, 0.75, 1.0)
    training = prop_kind.forward_training
    hint = dnnl.lrn_forward.primitive_desc(engine, training, how, data, data, *settings)

    def backward(gradient):
        pd = dnnl.lrn_backward.primitive_desc(
            engine, how, gradient, gradient, data, *settings, hint
        )
        inputs = {"SRC": (X, data), "DIFF_DST": (GRADIENT, gradient)}
        return run(dnnl.lrn_backward(pd), stream, inputs, {"DIFF_SRC": gradient})

    np.testing.assert_allclose(backward(desc(tag)), backward(data), atol=1e-5)
