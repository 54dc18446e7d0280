"""The graph faults that no sample can show. Each test fails once oneDNN has fixed its fault."""

import signal

from support.child import run_source
from support.releases import only_on

PRELUDE = """
import numpy as np
from differential.families.graph.apis import CApi, Port
from dnnl import c

api = CApi()

def described(*shapes, **options):
    return [api.describe(Port(tid, "f32", dims, **options)) for tid, dims in enumerate(shapes)]

def only_partition(tensors, *op):
    (part,) = api.partition([op], tensors, None)
    return part

def run(compiled, inputs, outputs):
    sides = ([api.tensor(*pair) for pair in side] for side in (inputs, outputs))
    api.bind(compiled, *sides)()
    api.wait()
"""


def in_child(source, status=0):
    lines = (line.removeprefix(" " * 8) for line in source.splitlines())
    return run_source(PRELUDE + "\n".join(lines), status=status)


@only_on("<3.13")
def test_onednn_still_needs_port_order():
    in_child("""
        a, b, y = tensors = described([4], [4], [4])
        part = only_partition(tensors, "Subtract", [0, 1], [2], {})
        api.compile(part, [a, b], [y])
        result = np.zeros(4, np.float32)
        inputs = [(b, np.full(4, 1, np.float32)), (a, np.full(4, 3, np.float32))]
        run(api.compile(part, [b, a], [y]), inputs, [(y, result)])
        assert (result == 1 - 3).all(), result
    """)


def test_onednn_still_needs_open_input_layouts():
    in_child(
        """
        a, b, y = tensors = described(*[[2, 3, 4]] * 3, layout="any")
        api.compile(only_partition(tensors, "Add", [0, 1], [2], {}), [a, b], [y])
        """,
        status=-signal.SIGFPE,
    )


def test_onednn_still_needs_empty_batch():
    in_child("""
        tensors = described([0, 4], [4], [0, 4], [0, 4], [4])
        part = only_partition(tensors, "PReLUBackward", [0, 1, 2], [3, 4], {})
        pairs = [(each, np.full(4, 7, np.float32)) for each in tensors]
        run(api.compile(part, tensors[:3], tensors[3:]), pairs[:3], pairs[3:])
        gradient = pairs[4][1]
        assert (gradient == 7).all(), gradient
    """)


CONSTANT_WEIGHTS = """
        x, _, y = described([1, 8, 32], [], [1, 8, 32])
        weights = api.describe(Port(1, "f32", [3, 32, 32], property="constant"))
        window = {"strides": [1], "dilations": [1], "pads_begin": [1], "pads_end": [1]}
        part = only_partition([x, weights, y], "Convolution", [0, 1], [2], window)
        compiled = api.compile(part, [x, weights], [y])
        data, values, result = (np.ones(size, np.float32) for size in (256, 3072, 256))
"""


def test_onednn_still_needs_constant_cache():
    in_child(f"""
        c.dnnl_graph_set_constant_tensor_cache_capacity(c.dnnl_cpu, 64)
        {CONSTANT_WEIGHTS}
        for value in 1, 2:
            values[:] = value
            run(compiled, [(x, data), (weights, values)], [(y, result)])
        assert result.max() == 3 * 32, result.max()
    """)


def test_onednn_still_needs_null_allocations():
    in_child(
        f"""
        functions = lambda size, alignment: None, lambda block: None
        allocator, engine = c.ffi.new("dnnl_graph_allocator_t *"), c.ffi.new("dnnl_engine_t *")
        c.dnnl_graph_allocator_create(allocator, *functions)
        c.dnnl_graph_make_engine_with_allocator(engine, c.dnnl_cpu, 0, allocator[0])
        api = CApi(engine[0])
        {CONSTANT_WEIGHTS}
        run(compiled, [(x, data), (weights, values)], [(y, result)])
        """,
        status=-signal.SIGSEGV,
    )
