"""Partitions against NumPy."""

import numpy as np
import pytest
from support import reference
from support.cpu import needs_bf16
from support.graphs import CPU, EXAMPLES, Layout, compile_op, lt, make_op, partitions_of, ports, run
from support.releases import only_on
from support.tensors import numbers

from dnnl.graph import logical_tensor, partition, tensor


def dense_layer():
    """relu(tensor 0 @ tensor 1 + tensor 2) + tensor 3, as tensor 6."""
    inputs = [lt(0, [5, 3]), lt(1, [3, 4]), lt(2, [4]), lt(3, [5, 4])]
    (fused,) = partitions_of(
        make_op(0, "MatMul", inputs[:3], [lt(4)]),
        make_op(1, "ReLU", [lt(4)], [lt(5)]),
        make_op(2, "Add", [lt(5), inputs[3]], [lt(6)]),
    )
    arrays = {each.get_id(): numbers(*each.get_dims()) for each in inputs}
    return fused, inputs, arrays, np.maximum(arrays[0] @ arrays[1] + arrays[2], 0) + arrays[3]


def test_matmul_bias_relu_and_add_fuse(engine, stream):
    fused, inputs, arrays, expected = dense_layer()
    assert fused.is_supported()
    assert sorted(fused.get_ops()) == [0, 1, 2]
    compiled = fused.compile(inputs, [lt(6)], engine)
    np.testing.assert_array_equal(run(compiled, stream, arrays, [6])[0], expected)


def test_convolution_and_relu_fuse(engine, stream):
    arrays = {0: numbers(2, 3, 9, 8), 1: numbers(5, 3, 3, 3), 2: numbers(5)}
    inputs = [lt(tid, array.shape) for tid, array in arrays.items()]
    window = {"strides": [2, 1], "dilations": [1, 2], "pads_begin": [1, 1], "pads_end": [1, 1]}
    formats = {"data_format": "NCX", "weights_format": "OIX"}
    (fused,) = partitions_of(
        make_op(0, "Convolution", inputs, [lt(3)], **window, **formats),
        make_op(1, "ReLU", [lt(3)], [lt(4)]),
    )
    (result,) = run(fused.compile(inputs, [lt(4)], engine), stream, arrays, [4])
    convolved = reference.convolution(*arrays.values(), [2, 1], [0, 1], [1, 1])
    np.testing.assert_array_equal(result, np.maximum(convolved, 0))


def test_one_partition_compiles_with_its_inputs_in_either_order(engine, stream):
    inputs = [lt(0, [4]), lt(1, [4])]
    arrays = {0: np.float32([5, 6, 7, 8]), 1: np.float32([1, 1, 2, 2])}
    (part,) = partitions_of(make_op(0, "Subtract", inputs, [lt(2)]))
    for order in ([0, 1], [1, 0]):
        compiled = part.compile([inputs[tid] for tid in order], [lt(2)], engine)
        (result,) = run(compiled, stream, {tid: arrays[tid] for tid in order}, [2])
        assert result.tolist() == [4, 5, 5, 6]


def test_a_tensor_that_feeds_two_ports_may_be_given_once_or_twice(engine, stream):
    source = lt(0, [3])
    (part,) = partitions_of(make_op(0, "Multiply", [source, source], [lt(1, [3])]))
    for count in (1, 2):
        compiled = part.compile([source] * count, [lt(1, [3])], engine)
        result = np.zeros(3, np.float32)
        given = [tensor(source, engine, np.float32([1, 2, 3]))] * count
        compiled.execute(stream, given, [tensor(lt(1, [3]), engine, result)])
        assert result.tolist() == [1, 4, 9]


def test_strided_inputs_and_a_layout_left_to_the_library(engine, stream):
    left, right = numbers(3, 5).T, numbers(3, 4)
    inputs = [lt(0, [5, 3], strides=[1, 5]), lt(1, [3, 4])]
    chosen = logical_tensor(2, logical_tensor.data_type.f32, [5, 4], Layout.any)
    compiled = compile_op(engine, "MatMul", inputs, [chosen])
    chosen = compiled.query_logical_tensor(2)
    product = tensor(chosen, engine, bytearray(chosen.get_mem_size()))
    tensors = [tensor(each, engine, a) for each, a in zip(inputs, [left, right], strict=True)]
    compiled.execute(stream, tensors, [product])

    result = np.zeros((5, 4), np.float32)
    reorder = compile_op(engine, "Reorder", [chosen], [lt(3, [5, 4])])
    reorder.execute(stream, [product], [tensor(lt(3, [5, 4]), engine, result)])
    np.testing.assert_array_equal(result, left @ right)


def test_ports_that_the_partition_offers_run_in_place(engine, stream):
    fused, inputs, arrays, expected = dense_layer()
    compiled = fused.compile(inputs, [lt(6)], engine)
    assert compiled.get_inplace_ports() == [(3, 6)]
    tensors = [tensor(each, engine, arrays[each.get_id()]) for each in inputs]
    compiled.execute(stream, tensors, [tensor(compiled.query_logical_tensor(6), engine, arrays[3])])
    np.testing.assert_array_equal(arrays[3], expected)


@only_on(">=3.13")
def test_a_user_scratchpad(engine, stream):
    fused, inputs, arrays, expected = dense_layer()
    compiled = fused.compile(inputs, [lt(6)], engine)
    result = tensor(compiled.query_logical_tensor(6), engine)
    scratchpad = tensor(compiled.get_scratchpad_logical_tensor(), engine)
    tensors = [tensor(each, engine, arrays[each.get_id()]) for each in inputs]
    compiled.execute(stream, tensors, [result], scratchpad)
    np.testing.assert_array_equal(np.asarray(result), expected)


@only_on(">=3.11")  # 3.2 gives an empty tensor the size of one row
def test_an_empty_batch(engine, stream):
    compiled = compile_op(engine, "MatMul", [lt(0, [0, 3]), lt(1, [3, 4])], [lt(2)])
    assert run(compiled, stream, {0: numbers(0, 3), 1: numbers(3, 4)}, [2])[0].shape == (0, 4)


@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[needs_bf16] * (kind == "TypeCast")) for kind in EXAMPLES]
)
def test_each_kind_of_op_compiles_and_runs(kind, engine, stream):
    input_shapes, output_shapes, attributes = EXAMPLES[kind]
    inputs, outputs = ports(input_shapes, 0), ports(output_shapes, 10)
    alone = partition(make_op(0, kind, inputs, outputs, **attributes), CPU)
    if not alone.is_supported():
        pytest.skip(f"this release does not run {kind} by itself")
    compiled = alone.compile(inputs, outputs, engine)

    def filled(each):
        return np.full(each.get_mem_size(), 0x3F if each in inputs else 0x7B, np.uint8)

    buffers = [[filled(each) for each in side] for side in (inputs, outputs)]
    tensors = [
        [tensor(each, engine, data.data) for each, data in zip(*pair, strict=True)]
        for pair in zip((inputs, outputs), buffers, strict=True)
    ]
    compiled.execute(stream, *tensors)
    assert all((written != 0x7B).any() for written in buffers[1])
