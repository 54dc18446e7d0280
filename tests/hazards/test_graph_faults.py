"""Valid partitions that oneDNN compiles and then gets wrong."""

import contextlib

import numpy as np
import pytest
from support.graphs import EXAMPLES, compile_op, lt, make_op, partitions_of, ports, run
from support.releases import only_on, release_is
from support.tensors import numbers, valid_use

import dnnl
from dnnl.graph import tensor


@pytest.mark.parametrize("kind", [kind for kind in EXAMPLES if kind != "TypeCast"])
def test_unusual_strides_give_the_row_major_result(kind, engine, stream):
    input_shapes, output_shapes, attributes = EXAMPLES[kind]
    usual, count = ports([*input_shapes, *output_shapes], 0), len(input_shapes)

    def results(described):
        compiled = compile_op(engine, kind, described[:count], described[count:], **attributes)
        tensors = [tensor(each, engine, bytearray(each.get_mem_size())) for each in described]
        for seed, view in enumerate(map(np.asarray, tensors[:count])):
            view[...] = np.random.default_rng(seed).uniform(0.5, 3, view.shape)
        compiled.execute(stream, tensors[:count], tensors[count:])
        return np.concatenate([np.array(each).ravel() for each in tensors[count:]])

    try:
        expected = results(usual)
    except dnnl.error:
        assert not release_is("==3.13.4")
        pytest.skip(f"this release does not run {kind} by itself")
    for index, each in enumerate(usual):
        dims, of = each.get_dims(), each.get_data_type().name
        gaps = lt(0, [size + 1 for size in dims]).get_strides()
        for strides in (gaps, lt(0, dims[::-1]).get_strides()[::-1]):
            changed = [*usual[:index], lt(index, dims, of, strides), *usual[index + 1 :]]
            with contextlib.suppress(dnnl.error), valid_use():
                np.testing.assert_allclose(results(changed), expected, 1e-3, 1e-3)


def test_a_copied_tensor_is_reported_as_it_was_given(engine, stream):
    x, strides = numbers(2, 3, 4), [1, 2]
    outputs = [lt(1, x.shape), lt(2, [2, 3], strides=strides), lt(3, [2, 3], strides=strides)]
    compiled = compile_op(engine, "LayerNorm", [lt(0, x.shape)], outputs, use_affine=False)
    assert compiled.query_logical_tensor(2).get_strides() == strides
    arrays = [np.zeros_like(x), *(np.zeros((2, 3), np.float32, "F") for _ in range(2))]
    results = [tensor(each, engine, array) for each, array in zip(outputs, arrays, strict=True)]
    compiled.execute(stream, [tensor(lt(0, x.shape), engine, x)], results)
    np.testing.assert_allclose(arrays[1:], [x.mean(-1), x.var(-1)], atol=1e-5)


def add_after(kind, inputs, addend, stream, **attributes):
    """Runs an op and an Add in whatever partitions they get. Gives their count, and the sum."""
    arrays = dict(enumerate(inputs)) | {9: addend}
    *described, other = (lt(tid, array.shape) for tid, array in arrays.items())
    parts = partitions_of(
        make_op(0, kind, described, [lt(10)], **attributes),
        make_op(1, "Add", [lt(10), other], [lt(11)]),
    )
    for part in parts:
        given = {port.get_id(): arrays[port.get_id()] for port in part.get_input_ports()}
        (output,) = part.get_output_ports()
        sources = [lt(tid, array.shape) for tid, array in given.items()]
        compiled = part.compile(sources, [output], stream.get_engine())
        (arrays[output.get_id()],) = run(compiled, stream, given, [output.get_id()])
    return len(parts), arrays[11]


@pytest.mark.parametrize("addend", [numbers(1, 1, 1, 3), numbers(2, 3, 3, 3)])
@pytest.mark.parametrize("data_format", ["NXC", "NCX"])
def test_a_pooling_and_an_add(data_format, addend, stream):
    x = numbers(2, 3, 6, 6)
    pooled = x.reshape(2, 3, 3, 2, 3, 2).max((3, 5))
    if data_format == "NXC":
        x, pooled = (np.moveaxis(each, 1, -1).copy() for each in (x, pooled))
    attributes = EXAMPLES["MaxPool"][2] | {"data_format": data_format}
    _, found = add_after("MaxPool", [x], addend, stream, **attributes)
    np.testing.assert_array_equal(found, pooled + addend)


@only_on(">=3.11")
@pytest.mark.parametrize("shape", [(2, 1, 1), (1, 5, 1), (5, 4), (2, 1, 4), (2, 5, 4), (4,)])
def test_a_batch_times_one_matrix_and_an_add_stay_fused(shape, stream):
    a, b, addend = numbers(2, 5, 3), numbers(3, 4), numbers(*shape)
    count, found = add_after("MatMul", [a, b], addend, stream)
    assert count == 1
    np.testing.assert_array_equal(found, a @ b + addend)


def test_two_binary_ops_on_images_of_one_pixel(stream):
    x, addend = numbers(2, 4, 1, 1), 10 * numbers(1, 4, 1, 1)
    np.testing.assert_array_equal(add_after("Multiply", [x, x], addend, stream)[1], x * x + addend)


@only_on(">=3.11")
def test_a_partition_that_runs_in_steps_still_works_in_place(engine, stream):
    """The softmax reads its source again for the statistics."""
    x = numbers(2, 4)
    data, statistics, outputs = (
        x.copy(),
        np.zeros((2, 1), np.float32),
        [lt(1, [2, 4]), lt(2, [2, 1])],
    )
    compiled = compile_op(engine, "SoftMax", [lt(0, [2, 4])], outputs, axis=1)
    results = [tensor(outputs[0], engine, data), tensor(outputs[1], engine, statistics)]
    compiled.execute(stream, [tensor(lt(0, [2, 4]), engine, data)], results)
    np.testing.assert_allclose(statistics, np.log(np.exp(x).sum(1, keepdims=True)), 1e-5)
    np.testing.assert_allclose(data, np.exp(x - statistics), 1e-4)
