"""A live object of every C++ class in `dnnl`, made in the ways that a program makes them."""

import numpy as np

import dnnl
from dnnl import graph
from support.executions import NAMES, execution


def one_of_each():
    engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
    stream = dnnl.stream(engine)
    return [engine, stream, *_primitives(engine, stream), *_settings(), *_graph_objects()]


def _primitives(engine, stream):
    made = []
    for name in NAMES:
        run = execution(name, engine)
        run.run(stream)
        made += [run.pd, run.primitive, run.pd.get_primitive_attr(), *run.memories.values()]
    plan = dnnl.plan(stream, [])
    bases = dnnl.primitive_desc_base(), dnnl.primitive_desc(), dnnl.rnn_primitive_desc_base()
    return [*made, plan, *bases, dnnl.primitive(run.pd)]


def _settings():
    md = dnnl.memory.desc([4], dnnl.memory.data_type.f32, dnnl.memory.format_tag.a)
    ops, attr = dnnl.post_ops(), dnnl.primitive_attr()
    ops.append_binary(dnnl.algorithm.binary_add, md)
    attr.set_post_ops(ops)
    return [md, ops, attr, attr.get_post_ops()]


def _graph_objects():
    cpu, allocator, kinds = dnnl.engine.kind.cpu, graph.allocator(), graph.logical_tensor
    engine = graph.make_engine_with_allocator(cpu, 0, allocator)
    source, target = (kinds(n, kinds.data_type.f32, [4], kinds.layout_type.strided) for n in (0, 1))
    op = graph.op(0, graph.op.kind.ReLU, [source], [target])
    whole = graph.graph(cpu)
    whole.add_op(op)
    whole.finalize()
    (partition,) = whole.get_partitions()
    compiled = partition.compile([source], [target], engine)
    tensors = graph.tensor(source, engine, np.ones(4, np.float32)), graph.tensor(target, engine)
    compiled.execute(dnnl.stream(engine), tensors[:1], tensors[1:])
    return [allocator, source, op, whole, partition, compiled, *tensors]
