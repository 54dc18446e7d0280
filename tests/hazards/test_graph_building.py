"""Mistakes in describing a graph, up to the compile."""

import pytest
from support.graphs import (
    CPU,
    EXAMPLES,
    Layout,
    compile_op,
    lt,
    make_op,
    partitions_of,
    ports,
    typed,
)
from support.tensors import refused

import dnnl
from dnnl.graph import graph, logical_tensor, op, partition, tensor

F32, UNKNOWN = logical_tensor.data_type.f32, dnnl.DNNL_GRAPH_UNKNOWN_DIM


@pytest.mark.parametrize(
    "use",
    [
        lambda unset, _: unset.get_dims(),
        lambda unset, _: unset.get_id(),
        lambda unset, _: unset.get_mem_size(),
        lambda unset, _: lt(0, [2]).is_equal(unset),
        lambda unset, _: op(0, op.kind.ReLU).add_input(unset),
        lambda unset, _: op(0, op.kind.ReLU, [lt(0, [2])], [unset]),
        lambda unset, engine: tensor(unset, engine, bytearray(8)),
    ],
)
def test_a_default_logical_tensor_cannot_be_used(use, engine):
    with refused("default-constructed"):
        use(logical_tensor(), engine)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([2, 3], [1]), r"strides: expected 2 \(one for each dimension\), got 1"),
        (([2, 3], [3, 1, 1]), "strides: expected 2"),
        (([2, 3], [-3, 1]), "strides: expected 0 or more"),
        (([2, -3], Layout.strided), "adims: expected 0 or more"),
        (([2**40, 2**40], Layout.strided), "adims: expected a tensor of less than"),
        ((-2, Layout.strided), "ndims: expected a value from -1 to 12"),
    ],
)
def test_a_malformed_logical_tensor(arguments, message):
    with refused(message):
        logical_tensor(0, F32, *arguments)


@pytest.mark.parametrize(
    "arguments",
    [([2, UNKNOWN], Layout.strided), ([2, 3], Layout.any), ([2, 3], 12345), ([2, 3], 1)],
)
def test_a_size_needs_a_shape_and_a_real_layout(arguments):
    with refused("self: expected a known type|an opaque layout that a compiled partition gave"):
        logical_tensor(0, F32, *arguments).get_mem_size()


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("strides", 1.5, "expected a list of ints for this attribute, got a float"),
        ("strides", [1.5], "expected a list of ints for this attribute, got a list of floats"),
        ("alpha", "1", "expected a float for this attribute, got a str"),
        ("axis", [1, 2], "expected an int for this attribute, got a list of ints"),
        ("axis", True, "expected an int for this attribute, got a bool"),
        ("transpose_a", 1, "expected a bool for this attribute, got an int"),
        ("data_format", 0, "expected a str for this attribute, got an int"),
        ("strides", [0, 1], r"expected values from 1 to \d+, got \[0, 1\]"),
        ("dilations", [1, 0], "expected values from 1"),
        ("groups", 0, "expected a value from 1"),
        ("shape", [1] * 13, "at most 12 dimensions"),
    ],
)
def test_an_attribute_of_the_wrong_type_or_range(name, value, message):
    with refused(message):
        op(0, op.kind.Convolution).set_attr(op.attr[name], value)


def relu(op_id, source, result):
    return make_op(op_id, "ReLU", [lt(source, [4])], [lt(result, [4])])


def test_a_repeated_op_id_leaves_the_graph_usable():
    whole = graph(CPU)
    whole.add_op(relu(7, 0, 1))
    with refused("an id that no other op of the graph has, got op 7"):
        whole.add_op(relu(7, 1, 2))
    whole.add_op(relu(8, 1, 2))
    whole.finalize()
    assert sorted(each for part in whole.get_partitions() for each in part.get_ops()) == [7, 8]


def test_a_tensor_with_two_producers():
    with refused("outputs that nothing else produces, got tensor 2"):
        partitions_of(relu(0, 0, 2), relu(1, 1, 2))


def test_a_cycle():
    with refused("expected no cycle"):
        partitions_of(relu(0, 0, 1), relu(1, 1, 0))
    with refused("expected no cycle"):
        partition(relu(0, 0, 0), CPU)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ([lt(0, [4])], r"inputs: expected the partition's tensors \[0, 1\], got \[0\]"),
        ([lt(0, [4]), lt(9, [4])], r"inputs\[1\]: expected one of the partition's tensors"),
        ([lt(0, [4]), lt(1, [UNKNOWN])], r"inputs\[1\]: expected known dimensions"),
        ([lt(0, [4]), lt(1, [4], "s8")], r"inputs\[1\]: expected the data type of tensor 1"),
        ([lt(0, [4]), lt(1, [4], strides=[0])], "strides that do not overlap"),
        ([lt(0, [4]), lt(1, [4]), lt(1, [1])], r"inputs\[2\]: expected tensor 1 .* again"),
        ([lt(0, [4]), lt(1, [3])], r"op 0 \(Add\): input 1: expected a shape that broadcasts"),
    ],
)
def test_compiling_with_the_wrong_inputs(inputs, message, engine):
    (part,) = partitions_of(make_op(0, "Add", [lt(0), lt(1)], [lt(2)]))
    with refused(message):
        part.compile(inputs, [lt(2)], engine)
    compiled = part.compile([lt(0, [4]), lt(1, [4])], [lt(2)], engine)
    assert compiled.query_logical_tensor(2).get_dims() == [4]


def test_querying_a_tensor_that_the_partition_lacks(engine):
    with refused("tid: expected the id of an input or an output of the partition, got 5"):
        compile_op(engine, "ReLU", [lt(0, [4])], [lt(1)]).query_logical_tensor(5)


@pytest.mark.parametrize("kind", EXAMPLES)
def test_any_one_tensor_of_an_op_with_a_wrong_size(kind, engine):
    input_shapes, output_shapes, attributes = EXAMPLES[kind]
    shapes = [*input_shapes, *output_shapes]
    for index, shape in enumerate(shapes):
        dims, data_type = typed(shape)
        wrong = [*shapes[:index], ([*dims[:-1], dims[-1] + 1], data_type), *shapes[index + 1 :]]
        tensors, count = ports(wrong, 0), len(input_shapes)
        with pytest.raises(dnnl.error):
            compile_op(engine, kind, tensors[:count], tensors[count:], **attributes)


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        ("Concat", {"axis": 4}, r"axis: expected an axis of \[2, 6, 6, 4\], got 4"),
        ("SoftMax", {"axis": -5}, "axis: expected an axis"),
        ("ReduceSum", {"axes": [1, -3]}, "axes: expected each axis once"),
        ("MaxPool", {"strides": [2]}, "strides: expected 2"),
        ("AvgPool", {"kernel": [9, 9]}, "the kernel: expected one that fits"),
        ("Convolution", {"groups": 3}, "groups: expected a divisor of 4"),
        ("Quantize", {"scales": [1.0], "zps": [0]}, "scales: expected 4"),
        ("Interpolate", {"scales": [0.5, -1.0]}, "scales: expected positive"),
    ],
)
def test_attributes_that_do_not_fit_the_shapes(kind, change, message, engine):
    inputs, outputs, attributes = EXAMPLES[kind]
    with refused(message):
        compile_op(engine, kind, ports(inputs, 0), ports(outputs, 10), **attributes | change)


def test_a_convolution_of_scalars_is_refused_before_the_search_for_fusions():
    _, _, attributes = EXAMPLES["Convolution"]
    with refused("input 0: expected 3 to 5 dimensions"):
        partitions_of(make_op(0, "Convolution", [lt(0, []), lt(1, [])], [lt(2)], **attributes))


def test_a_product_over_no_elements(engine):
    with refused(r"input 0: expected elements to make \[2, 4\] from"):
        compile_op(engine, "MatMul", [lt(0, [2, 0]), lt(1, [0, 4])], [lt(2)])
