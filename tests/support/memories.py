"""Short ways to fill and read memory, and to run the smallest primitives on it."""

import numpy as np

import dnnl
from support.descs import TRAINING
from support.tensors import matmul_of, relu_of


def counting(*shape, dtype=np.float32):
    return np.arange(np.prod(shape)).reshape(shape).astype(dtype)


def raw(memory, dtype=np.float32):
    """The elements in the order in which they are stored."""
    return np.frombuffer(memory.map_data().view(), dtype)


def matmul(stream, a, b, c, extra=None, **options):
    primitive, args = matmul_of(stream.get_engine(), a, b, c, **options)
    primitive.execute(stream, args | (extra or {}))
    stream.wait()


def relu(stream, source, target):
    primitive, args = relu_of(stream.get_engine(), source, target)
    primitive.execute(stream, args)
    stream.wait()


def relu_desc(engine, md):
    algorithm = dnnl.algorithm.eltwise_relu
    return dnnl.eltwise_forward.primitive_desc(engine, TRAINING, algorithm, md, md, 0.0, 0.0)
