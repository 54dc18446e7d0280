"""Short ways to make descriptors, memory and the smallest primitives."""

import numpy as np

import dnnl

data_type, format_tag = dnnl.memory.data_type, dnnl.memory.format_tag


def desc(dims, tag="any", of="f32"):
    """`tag` is a format tag's name, or strides."""
    return dnnl.memory.desc(dims, data_type[of], format_tag[tag] if isinstance(tag, str) else tag)


def counting(*shape, dtype=np.float32):
    return np.arange(np.prod(shape)).reshape(shape).astype(dtype)


def raw(memory, dtype=np.float32):
    """The elements in the order in which they are stored."""
    return np.frombuffer(memory.map_data().view(), dtype)


def matmul(stream, a, b, c, attr=None, extra=None):
    descs = [memory.get_desc() for memory in (a, b, c)]
    pd = dnnl.matmul.primitive_desc(stream.get_engine(), *descs, attr or dnnl.primitive_attr())
    args = {dnnl.DNNL_ARG_SRC: a, dnnl.DNNL_ARG_WEIGHTS: b, dnnl.DNNL_ARG_DST: c}
    dnnl.matmul(pd).execute(stream, args | (extra or {}))
    stream.wait()


def relu_desc(engine, md):
    kind, algorithm = dnnl.prop_kind.forward_training, dnnl.algorithm.eltwise_relu
    return dnnl.eltwise_forward.primitive_desc(engine, kind, algorithm, md, md, 0.0, 0.0)


def relu(stream, source, target):
    primitive = dnnl.eltwise_forward(relu_desc(stream.get_engine(), source.get_desc()))
    primitive.execute(stream, {dnnl.DNNL_ARG_SRC: source, dnnl.DNNL_ARG_DST: target})
    stream.wait()
