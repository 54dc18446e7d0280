"""Mistakes in making memory descriptors, attributes and primitive descriptors."""

import pytest
from support.descs import F32, LATE, S32, TRAINING, plain
from support.executions import IMAGE, NAMES, cases, execution, forward_of
from support.releases import only_on
from support.tensors import attributes, refused

import dnnl
from dnnl import algorithm, memory

TAG = memory.format_tag


@pytest.mark.parametrize(
    ("dims", "layout", "message"),
    [
        ([2, 3], [3, 1, 1], r"strides: expected 2 \(one for each dimension\), got 3"),
        ([2, 3], [0, 0], "strides: expected no zero stride"),
        ([2, 3], [-3, 1], "strides: expected no negative stride"),
        ([2, 3], [2**61, 1], "strides: expected a tensor of less than"),
        ([2**32, 2**32], TAG.ab, "adims: expected a tensor of less than"),
        ([2**31, 2**31], TAG.any, "adims: expected a tensor of less than"),
        ([2**31, 2**31], [], "adims: expected a tensor of less than"),
        ([2**29, 1, 2**28, 1], TAG.nChw16c, "adims"),  # only once it is padded
    ],
)
def test_a_malformed_memory_descriptor(dims, layout, message):
    with refused(message):
        memory.desc(dims, F32, layout)


def test_unusual_memory_descriptors_are_valid():
    assert memory.desc([2**20, 2**20], F32, TAG.ab).get_size() == 2**42
    assert memory.desc([1, 3], F32, [0, 1]).get_size() == 12
    assert memory.desc([2, 0], F32, [0, 1]).get_size() == 0
    assert memory.desc([LATE, 3], F32, [LATE, 1]).get_dims() == [LATE, 3]
    assert memory.desc([LATE, 3], F32, TAG.ab).get_strides() == [3, 1]


def test_what_onednn_refuses_still_comes_back_empty_on_request(engine):
    assert not memory.desc([2, -3], F32, TAG.ab, allow_empty=True)
    assert not memory.desc([2, 3], F32, [1, 1], allow_empty=True)
    mismatched = plain([2, 3]), plain([4, 5]), plain([2, 5])
    assert not dnnl.matmul.primitive_desc(engine, *mismatched, allow_empty=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda md: md.submemory_desc([1, 1, 1], [0, 0]), "adims: expected 2"),
        (lambda md: md.submemory_desc([1, 1], [0, 0, 0]), "offsets: expected 2"),
        (lambda md: md.submemory_desc([2**62, 1], [2**62, 0]), r"expected a part of \[2, 3\]"),
        (lambda md: md.permute_axes([1, 0, 2]), "permutation: expected 2"),
        (lambda md: md.reshape([6, 0]), r"adims: expected as many elements as \[2, 3\]"),
    ],
)
def test_a_malformed_view(change, message):
    with refused(message):
        change(plain([2, 3]))


@only_on(">=3.9")
def test_a_malformed_sparse_descriptor():
    with refused("nnz: expected a value from 0"):
        memory.desc.csr([4, 4], F32, -1, S32, S32)
    with refused("index_dt: expected an integer type, got undef"):
        memory.desc.coo([4, 4], F32, 2, memory.data_type.undef)


def with_hint(name, engine, md=plain):
    """The constructor's arguments, as a list."""
    arguments = list(cases(engine, plain)[name][0])
    if "_backward" in name:
        arguments.append(execution(forward_of(name), engine, md).pd)
    return arguments


@pytest.mark.parametrize("name", NAMES)
def test_each_descriptor_and_list_of_each_primitive(name, engine):
    """No descriptor may be empty, of another rank or of another size, and no list longer."""
    make, valid = getattr(dnnl, name).primitive_desc, with_hint(name, engine)
    empty_handle = memory.desc([-1], F32, TAG.a, allow_empty=True)
    for index, argument in enumerate(valid):
        if isinstance(argument, memory.desc):
            dims = argument.get_dims()
            wrong = [empty_handle, plain([*dims, 2]), plain([dims[0] + 7, *dims[1:]])]
            # Only a bias and an RNN's state are optional.
            wrong += [memory.desc()] * (dims not in ([4], [1, 4]) and dims[:2] != [1, 1])
        elif isinstance(argument, list):
            wrong = [[], [*argument, argument[0]]]
        else:
            continue
        for value in wrong:
            with pytest.raises(dnnl.error):
                make(*valid[:index], value, *valid[index + 1 :])
    assert make(*valid)


@pytest.mark.parametrize("axis", [-1, 4])
def test_a_concat_axis_outside_the_sources(axis, engine):
    with refused(f"concat_dimension: expected a value from 0 to 3, got {axis}"):
        dnnl.concat.primitive_desc(engine, axis, [plain(IMAGE), plain(IMAGE)])


@pytest.mark.parametrize("name", ["deconvolution_forward", "pooling_forward"])
def test_an_empty_source(name, engine):
    arguments = with_hint(name, engine)
    arguments[3] = memory.desc()
    with refused("src_desc: expected a descriptor with dimensions, got an empty descriptor"):
        getattr(dnnl, name).primitive_desc(*arguments)


def test_shapes_that_onednn_never_compares(engine):
    src, none = plain([2, 3]), dnnl.normalization_flags.none
    with refused(r"dst_desc: expected dimensions \[2, 3\], got \[2, 4\]"):
        dnnl.softmax_forward.primitive_desc(
            engine, TRAINING, algorithm.softmax_accurate, src, plain([2, 4]), 1
        )
    with refused(r"stat_desc: expected dimensions \[2\], got \[1\]"):
        dnnl.layer_normalization_forward.primitive_desc(
            engine, TRAINING, src, src, plain([1]), 1e-5, none
        )


@pytest.mark.parametrize(
    "factors", [[2.0], [2.0] * 3, [2.0, -1.0], [2.0, float("nan")], [1e30, 1.0]]
)
def test_resampling_factors(factors, engine):
    with refused("factors: expected"):
        dnnl.resampling_forward.primitive_desc(
            engine, TRAINING, algorithm.resampling_nearest, factors, plain(IMAGE)
        )


@pytest.mark.parametrize("name", ["pooling_backward", "shuffle_backward", "softmax_backward"])
def test_a_hint_of_another_shape(name, engine):
    arguments = with_hint(name, engine, lambda dims: plain([1, *dims[1:]]))
    with refused(r"hint_fwd_pd: expected a forward pass from \[2, 4, 6, 6\].* got one from \[1, "):
        getattr(dnnl, name).primitive_desc(*arguments)


@pytest.mark.parametrize("dims", [[5, 3], [2, 1], [4], [1, 5, 4]])
def test_a_binary_post_op_that_does_not_broadcast(dims, engine):
    attr = attributes(("binary", algorithm.binary_add, plain(dims)))
    with refused(r"src1_desc of post-op 0: expected the destination's dimensions \[5, 4\]"):
        dnnl.matmul.primitive_desc(*with_hint("matmul", engine), attr)


@pytest.mark.parametrize(
    ("post_ops", "message"),
    [
        ([("binary", algorithm.binary_add, memory.desc())], "src1_desc: expected a dense tensor"),
        ([("prelu", -1)], "mask: expected a value from 0"),
        ([("dw", F32, F32, F32, 3, 1, -1)], "padding_l_size: expected a value from 0 to 2"),
        ([("sum",)] * 33, "expected at most 32 entries"),
    ],
)
def test_a_malformed_post_op(post_ops, message):
    with refused(message):
        attributes(*post_ops)


@only_on(">=3.7")
def test_a_select_post_op_without_its_condition():
    with refused("src2_desc: expected the condition of binary_select"):
        attributes(("binary", algorithm.binary_select, plain([4])))


@only_on(">=3.4")
def test_a_quantization_group_of_no_elements():
    with refused("groups: expected values from 1"):
        dnnl.primitive_attr().set_scales(dnnl.DNNL_ARG_WEIGHTS, 3, [0, 1])
