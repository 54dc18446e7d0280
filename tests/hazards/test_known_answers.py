"""Problems that users of oneDNN reported, with the results that C++ gives."""

import numpy as np
import pytest
from support.descs import F32, plain
from support.executions import bytes_of
from support.tensors import matmul_of, refused, shared

import dnnl
from dnnl import DNNL_ARG_BIAS, DNNL_ARG_DST, DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, memory

tag = memory.format_tag


def ones(*shape):
    return np.ones(shape, np.float32)


def convolve(engine, stream, src, weights, dst_md, strides=(1, 1), padding=(0, 0)):
    pd = dnnl.convolution_forward.primitive_desc(
        *(engine, dnnl.prop_kind.forward_inference, dnnl.algorithm.convolution_direct),
        *(src.get_desc(), weights.get_desc(), dst_md, strides, padding, padding),
    )
    dst = memory(dst_md, engine)
    args = {DNNL_ARG_SRC: src, DNNL_ARG_WEIGHTS: weights, DNNL_ARG_DST: dst}
    dnnl.convolution_forward(pd).execute(stream, args)
    return dst


def test_a_gpu_engine_on_a_cpu_build():
    if dnnl.DNNL_GPU_RUNTIME != dnnl.DNNL_RUNTIME_NONE:
        pytest.skip("this build of oneDNN has a GPU runtime")
    assert dnnl.engine.get_count(dnnl.engine.kind.gpu) == 0
    with pytest.raises(dnnl.error) as caught:
        dnnl.engine(dnnl.engine.kind.gpu, 0)
    assert caught.value.status == dnnl.status.invalid_arguments


def test_a_strided_and_padded_convolution(engine, stream):
    operands = shared(engine, ones(10, 3, 30, 40), ones(1, 3, 10, 10))
    dst = np.asarray(convolve(engine, stream, *operands, plain([10, 1, 7, 6]), (5, 7), (5, 5)))
    assert (dst[0, 0, 0, 0], dst[0, 0, 1, 1]) == (75, 300)
    with pytest.raises(dnnl.error):
        convolve(engine, stream, *operands, plain([10, 1, 7, 7]), (5, 7), (5, 5))


def test_a_reorder_to_channels_last(engine, stream):
    (src,) = shared(engine, np.arange(24, dtype=np.float32).reshape(1, 2, 3, 4))
    dst = memory(memory.desc([1, 2, 3, 4], F32, tag.nhwc), engine)
    dnnl.reorder(src, dst).execute(stream, src, dst)
    assert bytes_of(dst).view(np.float32)[:4].tolist() == [0, 12, 1, 13]


def test_a_convolution_into_a_blocked_layout(engine, stream):
    blocked = memory.desc([1, 1, 6, 6], F32, tag.nChw8c)
    dst = convolve(engine, stream, *shared(engine, ones(1, 1, 8, 8), ones(1, 1, 3, 3)), blocked)
    assert blocked.get_size() == 1152
    assert np.asarray(dst).ravel().tolist() == [9] * 36


def test_a_convolution_of_channels_last(engine, stream):
    image = memory(memory.desc([1, 32, 11, 11], F32, tag.nhwc), engine, ones(32 * 11 * 11))
    dst = convolve(engine, stream, image, *shared(engine, ones(1, 32, 3, 3)), plain([1, 1, 9, 9]))
    assert np.asarray(dst).ravel().tolist() == [288] * 81


def test_transposed_or_missing_weights(engine, stream):
    matmul, args = matmul_of(engine, ones(2, 3), ones(3, 4), ones(2, 4))
    args[DNNL_ARG_WEIGHTS] = memory(memory.desc([3, 4], F32, tag.ba), engine)
    with refused(r"DNNL_ARG_WEIGHTS must be .* strides \[4, 1\], but is .* strides \[1, 3\]"):
        matmul.execute(stream, args)
    del args[DNNL_ARG_WEIGHTS]
    with refused("DNNL_ARG_WEIGHTS is missing"):
        matmul.execute(stream, args)


def test_the_bias_of_a_matmul_needs_its_rank(engine, stream):
    src, weights, dst = plain([2, 3]), plain([3, 4]), plain([2, 4])
    with pytest.raises(dnnl.error):
        dnnl.matmul.primitive_desc(engine, src, weights, plain([4]), dst)
    pd = dnnl.matmul.primitive_desc(engine, src, weights, plain([1, 4]), dst)
    arrays = [ones(2, 3), ones(3, 4), np.arange(4, dtype=np.float32)[None], ones(2, 4)]
    keys = [DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_BIAS, DNNL_ARG_DST]
    dnnl.matmul(pd).execute(stream, dict(zip(keys, shared(engine, *arrays), strict=True)))
    assert arrays[-1].tolist() == [[3, 4, 5, 6]] * 2


def test_a_descriptor_outlives_the_one_that_gave_it(engine):
    with dnnl.matmul.primitive_desc(engine, plain([2, 3]), plain([3, 4]), plain([2, 4])) as pd:
        md = pd.dst_desc()
    del pd
    assert md == plain([2, 4])
