"""Problems that oneDNN's first choice of kernel crashes on or gets wrong give NumPy's result."""

import numpy as np
import pytest
from support.compute import run
from support.cpu import needs_bf16
from support.descs import INFERENCE, LATE, OPERAND, TRAINING, chosen, desc, plain
from support.releases import only_on
from support.tensors import attributes, matmul_of, numbers, shared

import dnnl
from dnnl import DNNL_ARG_DST as DST
from dnnl import DNNL_ARG_SRC as SRC
from dnnl import DNNL_ARG_WEIGHTS as WEIGHTS
from dnnl import algorithm, memory


def adding(operand):
    return attributes(("binary", algorithm.binary_add, plain(operand.shape)))


def softmax(x):
    return np.exp(x) / np.exp(x).sum(1, keepdims=True)


@pytest.mark.parametrize(
    ("dims", "layout", "operand_dims"),
    [
        ([2, 4, 1, 1], "nchw", [1, 4, 1, 1]),
        ([2, 4], "ba", [1, 4]),
        ([2, 4, 6], "nwc", [1, 1, 6]),
        ([2, 1, 1, 1], "nChw16c", [2, 1, 1, 1]),
        ([1, 16, 6], [1, 6, 1], [1, 16, 1]),
    ],
)
def test_a_broadcast_operand_of_binary_and_softmax(dims, layout, operand_dims, engine):
    x, operand, md = numbers(*dims), 10 * numbers(*operand_dims), desc(dims, layout)
    pd = dnnl.binary.primitive_desc(engine, algorithm.binary_mul, md, md, md, adding(operand))
    found = run(dnnl.binary, pd, src_0=x, src_1=x, extra={OPERAND: operand})
    np.testing.assert_array_equal(found, x * x + operand)

    how = INFERENCE, algorithm.softmax_accurate
    pd = dnnl.softmax_forward.primitive_desc(engine, *how, md, md, 1, adding(operand))
    found = run(dnnl.softmax_forward, pd, src=x, extra={OPERAND: operand})
    np.testing.assert_allclose(found, softmax(x) + operand, atol=1e-5)


@only_on(">=3.11")
@pytest.mark.parametrize("dims", [[2, 4, 3, 2], [2, 18, 6, 6]])
def test_a_layer_normalization_of_permuted_rows_with_an_operand(dims, engine):
    x, md = np.random.default_rng(0).uniform(0, 1, dims).astype(np.float32), desc(dims, "bacd")
    operand, flags = 10 * numbers(*dims), dnnl.normalization_flags.none
    normalization = dnnl.layer_normalization_forward
    pd = normalization.primitive_desc(engine, INFERENCE, md, md, 0.1, flags, adding(operand))
    normal = (x - x.mean(3, keepdims=True)) / np.sqrt(x.var(3, keepdims=True) + 0.1)
    found = run(normalization, pd, src=x, extra={OPERAND: operand})
    np.testing.assert_allclose(found, normal + operand, atol=1e-4)


def test_a_softmax_of_bytes_in_padded_blocks(engine):
    x, md = numbers(2, 4, 6, 6, dtype=np.int8), desc([2, 4, 6, 6], "nChw16c", "s8")
    pd = dnnl.softmax_forward.primitive_desc(engine, INFERENCE, algorithm.softmax_log, md, md, 1)
    found = run(dnnl.softmax_forward, pd, src=x)
    np.testing.assert_allclose(found, np.log(softmax(x.astype(float))), atol=0.501)


@pytest.mark.parametrize("size", [1, 3])
@pytest.mark.parametrize("dst_tag", ["nchw", "nhwc", "nChw16c"])
@pytest.mark.parametrize("src_tag", ["nchw", "nhwc", "nChw16c"])
def test_resampling_an_image_of_one_pixel(src_tag, dst_tag, size, engine):
    x, gradient = numbers(2, 18, 1, 1), numbers(2, 18, size, size)
    settings = algorithm.resampling_nearest, desc(x.shape, src_tag), desc(gradient.shape, dst_tag)
    hint = dnnl.resampling_forward.primitive_desc(engine, TRAINING, *settings)
    found = run(dnnl.resampling_forward, hint, src=x)
    np.testing.assert_array_equal(found, np.broadcast_to(x, gradient.shape))

    pd = dnnl.resampling_backward.primitive_desc(engine, *settings, hint)
    found = run(dnnl.resampling_backward, pd, "diff_src", diff_dst=gradient)
    np.testing.assert_array_equal(found, gradient.sum((2, 3), keepdims=True))


def test_resampling_to_one_pixel_with_an_operand(engine):
    x, operand = numbers(1, 16, 3, 3), numbers(1, 16, 1, 1)
    mds = desc(x.shape, "nChw16c"), desc(operand.shape, "nChw16c")
    how = INFERENCE, algorithm.resampling_nearest
    pd = dnnl.resampling_forward.primitive_desc(engine, *how, *mds, adding(operand))
    found = run(dnnl.resampling_forward, pd, src=x, extra={OPERAND: operand})
    np.testing.assert_array_equal(found, x[..., 1:2, 1:2] + operand)


def test_backward_resampling_takes_an_open_layout_from_each_hint(engine):
    gradient, nearest = numbers(2, 4, 2, 2), algorithm.resampling_nearest
    rows = desc([2, 4, 5, 2], "nhwc").submemory_desc(gradient.shape, [0, 0, 3, 0])
    for dst in (rows, plain(gradient.shape), desc(gradient.shape, "nhwc")):
        src = plain([2, 4, 1, 2])
        hint = dnnl.resampling_forward.primitive_desc(engine, TRAINING, nearest, src, dst)
        mds = src, chosen(gradient.shape)
        pd = dnnl.resampling_backward.primitive_desc(engine, nearest, *mds, hint)
        found = run(dnnl.resampling_backward, pd, "diff_src", diff_dst=gradient)
        np.testing.assert_array_equal(found, gradient.sum(2, keepdims=True))


def test_a_channels_first_pooling_with_a_full_operand(engine):
    x, operand = numbers(2, 4, 6, 6), numbers(2, 4, 3, 3)
    pd = dnnl.pooling_forward.primitive_desc(
        *(engine, INFERENCE, algorithm.pooling_max, plain(x.shape), plain(operand.shape)),
        *([2, 2], [2, 2], [0, 0], [0, 0], [0, 0], adding(operand)),
    )
    found = run(dnnl.pooling_forward, pd, src=x, extra={OPERAND: operand})
    np.testing.assert_array_equal(found, x.reshape(2, 4, 3, 2, 3, 2).max((3, 5)) + operand)


def test_backward_prelu_with_padded_weights_of_the_full_size(engine):
    x, md = numbers(1, 18, 1, 1), desc([1, 18, 1, 1], "nChw8c")
    slopes, gradient = x + 5, x - 5
    hint = dnnl.prelu_forward.primitive_desc(engine, TRAINING, md, md, md)
    pd = dnnl.prelu_backward.primitive_desc(engine, md, md, md, md, md, hint)
    outputs = ["diff_src", "diff_weights"]
    found = run(dnnl.prelu_backward, pd, outputs, src=x, weights=slopes, diff_dst=gradient)
    np.testing.assert_array_equal(found["diff_src"], np.where(x > 0, 1, slopes) * gradient)
    np.testing.assert_array_equal(found["diff_weights"], np.minimum(x, 0) * gradient)


@pytest.mark.parametrize("tags", [("nchw", "nhwc"), ("nhwc", "nchw")])
def test_backward_prelu_with_weights_and_their_gradient_in_two_layouts(tags, engine):
    x, md = numbers(2, 4, 3, 3), plain([2, 4, 3, 3])
    slopes, gradient = numbers(1, 4, 3, 3), x - 5
    weights, diff_weights = (desc(slopes.shape, tag) for tag in tags)
    hint = dnnl.prelu_forward.primitive_desc(engine, TRAINING, md, weights, md)
    pd = dnnl.prelu_backward.primitive_desc(engine, md, weights, md, diff_weights, md, hint)
    outputs = ["diff_src", "diff_weights"]
    found = run(dnnl.prelu_backward, pd, outputs, src=x, weights=slopes, diff_dst=gradient)
    expected = (np.minimum(x, 0) * gradient).sum(0, keepdims=True)
    np.testing.assert_array_equal(found["diff_weights"], expected)


@needs_bf16
def test_backward_lrn_of_bf16_channels_that_end_inside_a_vector(engine):
    x, gradient = np.random.default_rng(0).uniform(0, 1, (2, 2, 18, 6, 6)).astype(np.float32)
    how, settings = algorithm.lrn_across_channels, (3, 0.5, 0.75, 1.0)

    def backward(md):
        hint = dnnl.lrn_forward.primitive_desc(engine, TRAINING, how, md, md, *settings)
        saved = run(dnnl.lrn_forward, hint, ["dst", "workspace"], src=x)["workspace"]
        pd = dnnl.lrn_backward.primitive_desc(engine, how, md, md, md, *settings, hint)
        return run(dnnl.lrn_backward, pd, "diff_src", src=x, diff_dst=gradient, workspace=saved)

    found = backward(desc(x.shape, "nhwc", "bf16")).astype(np.float32)
    np.testing.assert_allclose(found, backward(plain(x.shape)), atol=0.015)


def test_a_matmul_with_its_bias_in_blocks(engine):
    a, b, bias = numbers(1, 5, 3), numbers(1, 3, 4), numbers(1, 1, 4)
    mds = plain(a.shape), plain(b.shape), desc(bias.shape, "aBc16b"), plain([1, 5, 4])
    pd = dnnl.matmul.primitive_desc(engine, *mds)
    np.testing.assert_array_equal(run(dnnl.matmul, pd, src=a, weights=b, bias=bias), a @ b + bias)


@pytest.mark.parametrize("shape", [(2, 1, 1), (1, 17, 1)])
def test_transposed_matrices_by_vectors_with_a_broadcast_operand(shape, engine, stream):
    a, b, c = numbers(2, 17, 17).swapaxes(1, 2), numbers(2, 17, 1), numbers(2, 17, 1)
    extra = np.arange(np.prod(shape), dtype=np.float32).reshape(shape)
    attr = adding(extra)
    matmul, args = matmul_of(engine, a, b, c, attr=attr)
    matmul.execute(stream, args | {OPERAND: memory.from_array(extra, engine)})
    np.testing.assert_array_equal(c, a @ b + extra)


def test_an_int8_convolution_of_one_pixel(engine, stream):
    image, filters = numbers(2, 4, 1, 1, dtype=np.uint8), numbers(6, 4, 1, 1, dtype=np.int8)
    mems = shared(engine, image, filters, np.zeros((2, 6, 1, 1), np.float32))
    pd = dnnl.convolution_forward.primitive_desc(
        *(engine, dnnl.prop_kind.forward_inference, algorithm.convolution_direct),
        *(*(mem.get_desc() for mem in mems), [1, 1], [0, 0], [0, 0]),
    )
    dnnl.convolution_forward(pd).execute(stream, dict(zip([SRC, WEIGHTS, DST], mems, strict=True)))
    np.testing.assert_array_equal(np.squeeze(mems[2]), image.squeeze() @ filters.squeeze().T)


@pytest.mark.parametrize("broadcast", list(np.ndindex(2, 2, 2)))
def test_a_broadcast_operand_of_a_batch_with_run_time_dimensions(broadcast, engine, stream):
    a, b = numbers(3, 5, 2), numbers(3, 2, 17)
    extra = numbers(*np.where(broadcast, 1, [3, 5, 17]))
    attr = adding(extra)
    batch, rows, columns = np.where(broadcast, LATE, extra.shape)
    mds = map(plain, [[batch, rows, 2], [batch, 2, columns], [batch, rows, columns]])
    matmul = dnnl.matmul(dnnl.matmul.primitive_desc(engine, *mds, attr))
    args = matmul_of(engine, a, b, numbers(3, 5, 17))[1]
    matmul.execute(stream, args | {OPERAND: memory.from_array(extra, engine)})
    np.testing.assert_array_equal(args[DST], a @ b + extra)
