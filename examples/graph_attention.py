"""Scaled dot-product attention: four operations that the graph API fuses into one partition."""

import numpy as np

import dnnl
from dnnl.graph import logical_tensor, op

BATCH, HEADS, TOKENS, WIDTH = 2, 4, 16, 32
VECTORS, SCORES = (BATCH, HEADS, TOKENS, WIDTH), (BATCH, HEADS, TOKENS, TOKENS)

# A logical tensor is an edge of the graph: an id and a shape, but no data.
query, key, value, output, divisor, scores, scaled, weights = (
    logical_tensor(index, logical_tensor.data_type.f32, shape, logical_tensor.layout_type.strided)
    for index, shape in enumerate([VECTORS] * 4 + [(1,)] + [SCORES] * 3)
)

compare = op(0, op.kind.MatMul, [query, key], [scores], "compare")
compare.set_attr(op.attr.transpose_b, True)
scale = op(1, op.kind.Divide, [scores, divisor], [scaled], "scale")
normalize = op(2, op.kind.SoftMax, [scaled], [weights], "normalize")
normalize.set_attr(op.attr.axis, 3)
mix = op(3, op.kind.MatMul, [weights, value], [output], "mix")

graph = dnnl.graph.graph(dnnl.engine.kind.cpu)
for operation in (compare, scale, normalize, mix):
    graph.add_op(operation)
graph.finalize()
[partition] = graph.get_partitions()
assert partition.get_ops_num() == 4

rng = np.random.default_rng(0)
q, k, v = (rng.standard_normal(VECTORS, dtype=np.float32) for _ in range(3))
result = np.zeros(VECTORS, np.float32)
data = {
    query.get_id(): q,
    key.get_id(): k,
    value.get_id(): v,
    divisor.get_id(): np.array([WIDTH**0.5], np.float32),
}

# The partition says in which order it takes its inputs.
engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
inputs = partition.get_input_ports()
compiled = partition.compile(inputs, [output], engine)
with dnnl.stream(engine) as stream:
    tensors = [dnnl.graph.tensor(port, engine, data[port.get_id()]) for port in inputs]
    compiled.execute(stream, tensors, [dnnl.graph.tensor(output, engine, result)])
    stream.wait()

exponentials = np.exp(q @ k.swapaxes(2, 3) / WIDTH**0.5)
expected = exponentials / exponentials.sum(axis=3, keepdims=True) @ v
np.testing.assert_allclose(result, expected, atol=1e-4)
print("attention, as one partition of four operations, matches NumPy")
