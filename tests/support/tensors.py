"""Short ways to make and run primitives on NumPy arrays."""

import contextlib

import numpy as np
import pytest

import dnnl
from dnnl import memory


def refused(text):
    """Expects a guard's error with a message that matches."""
    return pytest.raises(dnnl.error, match=text)


@contextlib.contextmanager
def valid_use():
    """Lets oneDNN decline, but fails if a guard does."""
    try:
        yield
    except dnnl.error as error:
        assert not isinstance(error, ValueError), error
        raise


def numbers(*shape, dtype=np.float32):
    """Small whole numbers, so that sums of products are exact."""
    low = 0 if np.dtype(dtype).kind == "u" else -4
    return np.random.default_rng(shape).integers(low, 5, shape).astype(dtype)


def shared(engine, *arrays):
    return [memory.from_array(array, engine) for array in arrays]


def attributes(*post_ops, **setters):
    """`attributes(("sum", 2.0), scales_mask=[(arg, 0)])` calls append_sum and set_scales_mask."""
    attr, ops = dnnl.primitive_attr(), dnnl.post_ops()
    for name, *arguments in post_ops:
        getattr(ops, f"append_{name}")(*arguments)
    attr.set_post_ops(ops)
    for name, calls in setters.items():
        for arguments in calls:
            getattr(attr, f"set_{name}")(*arguments)
    return attr


def matmul_of(engine, src, weights, dst, **options):
    """A matmul of three arrays or memories, and its arguments."""
    keys = [dnnl.DNNL_ARG_SRC, dnnl.DNNL_ARG_WEIGHTS, dnnl.DNNL_ARG_DST]
    mems = [
        m if isinstance(m, memory) else memory.from_array(m, engine) for m in (src, weights, dst)
    ]
    pd = dnnl.matmul.primitive_desc(engine, *(mem.get_desc() for mem in mems), **options)
    return dnnl.matmul(pd), dict(zip(keys, mems, strict=True))


def relu_of(engine, src, dst):
    """A ReLU from one memory to another, and its arguments."""
    inference, relu = dnnl.prop_kind.forward_inference, dnnl.algorithm.eltwise_relu
    pd = dnnl.eltwise_forward.primitive_desc(
        engine, inference, relu, src.get_desc(), dst.get_desc(), 0.0, 0.0
    )
    return dnnl.eltwise_forward(pd), {dnnl.DNNL_ARG_SRC: src, dnnl.DNNL_ARG_DST: dst}
