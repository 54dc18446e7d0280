"""Layouts that oneDNN accepts and then misreads must give the result of a row-major tensor."""

import numpy as np
import pytest
from support.executions import F32, NAMES, execution, key_of, plain
from support.releases import only_on
from support.tensors import attributes, matmul_of, numbers, refused, shared

import dnnl
from dnnl import DNNL_ARG_DST as DST
from dnnl import DNNL_ARG_SRC as SRC
from dnnl import DNNL_ARG_WEIGHTS as WEIGHTS
from dnnl import algorithm, memory

LATE = dnnl.DNNL_RUNTIME_DIM_VAL
OPERAND = dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | dnnl.DNNL_ARG_SRC_1


def second_half(dims):
    parent = plain([2 * dims[0], *dims[1:]])
    return parent.submemory_desc(dims, [dims[0]] + [0] * (len(dims) - 1))


def last_columns(dims):
    parent = plain([*dims[:-1], dims[-1] + 3])
    return parent.submemory_desc(dims, [0] * (len(dims) - 1) + [3])


def every_other(dims):
    return memory.desc(dims, F32, [2 * stride for stride in plain(dims).get_strides()])


def last_block(dims):
    if len(dims) != 4 or dims[1] > 8:
        return plain(dims)
    parent = memory.desc([dims[0], 8 + dims[1], *dims[2:]], F32, memory.format_tag.nChw8c)
    return parent.submemory_desc(dims, [0, 8, 0, 0])


def fill_like(case, reference, stream):
    if case.forward:
        fill_like(case.forward, reference.forward, stream)
        case.forward.run(stream)
    for name, mem in reference.inputs.items():
        if name != "WORKSPACE":
            dnnl.reorder(mem, case.inputs[name]).execute(stream, mem, case.inputs[name])


@pytest.mark.parametrize("md", [second_half, last_columns, every_other, last_block])
@pytest.mark.parametrize("name", NAMES)
def test_every_primitive_on_part_of_a_buffer(name, md, engine, stream):
    try:
        case = execution(name, engine, md)
    except dnnl.error as error:
        if md is second_half or error.status != dnnl.status.unimplemented:
            raise
        pytest.skip("oneDNN has no implementation for this layout")
    reference = execution(name, engine)
    fill_like(case, reference, stream)
    dnnl.plan(stream, [(case.primitive, {key_of(n): m for n, m in case.memories.items()})]).run()
    reference.run(stream)
    for output in reference.results():
        np.testing.assert_allclose(case.outputs[output], reference.outputs[output], 1e-3, 1e-4)


def test_a_matmul_adds_to_its_part_of_a_parent_and_to_no_other(engine, stream):
    a, b, c, extra = numbers(4, 3), numbers(3, 4), numbers(2, 7), numbers(4, 4)
    expected = c.copy()
    expected[:, 3:] += a[2:] @ b + extra[2:]
    src, dst, operand = (
        memory(md, engine, memory.from_array(parent, engine))
        for md, parent in [
            (second_half([2, 3]), a),
            (last_columns([2, 4]), c),
            (second_half([2, 4]), extra),
        ]
    )
    attr = attributes(("binary", algorithm.binary_add, operand.get_desc()), ("sum",))
    matmul, args = matmul_of(engine, src, b, dst, attr=attr)
    matmul.execute(stream, args | {OPERAND: operand})
    np.testing.assert_array_equal(c, expected)


def scattered(random, shape):
    """An array with its dimensions in any order, and gaps after some."""
    order = random.permutation(len(shape)) if random.random() < 0.4 else np.arange(len(shape))
    parent = random.integers(0, 4, [shape[dim] + 2 * (random.random() < 0.3) for dim in order])
    part = parent.astype(np.float32)[tuple(slice(shape[dim]) for dim in order)]
    return part.transpose(np.argsort(order))


@pytest.mark.parametrize("with_operand", [False, True])
def test_a_batched_matmul_of_any_views(with_operand, engine, stream):
    random = np.random.default_rng(0)
    for _ in range(150):
        batch, (m, k, n) = random.choice([1, 2, 3], 2), random.choice([2, 5, 17], 3)
        a, b, c, extra = (
            scattered(random, [*batch, *matrix]) for matrix in [(m, k), (k, n), (m, n), (m, n)]
        )
        operand = memory.from_array(extra, engine)
        post_ops = [("binary", algorithm.binary_add, operand.get_desc())] * with_operand
        matmul, args = matmul_of(engine, a, b, c, attr=attributes(*post_ops))
        matmul.execute(stream, args | ({OPERAND: operand} if with_operand else {}))
        np.testing.assert_array_equal(c, a @ b + extra * with_operand)


@pytest.mark.parametrize("shape", [(2, 1, 1), (1, 17, 1)])
def test_transposed_matrices_by_vectors_with_a_broadcast_operand(shape, engine, stream):
    a, b, c = numbers(2, 17, 17).swapaxes(1, 2), numbers(2, 17, 1), numbers(2, 17, 1)
    extra = np.arange(np.prod(shape), dtype=np.float32).reshape(shape)
    attr = attributes(("binary", algorithm.binary_add, plain(shape)))
    matmul, args = matmul_of(engine, a, b, c, attr=attr)
    matmul.execute(stream, args | {OPERAND: memory.from_array(extra, engine)})
    np.testing.assert_array_equal(c, a @ b + extra)


def test_an_augru_with_its_attention_by_batch(engine, stream):
    def md(dims):
        return memory.desc(dims, F32, memory.format_tag.bac) if dims == [3, 2, 1] else plain(dims)

    case, reference = (execution("augru_forward", engine, m) for m in (md, plain))
    fill_like(case, reference, stream)
    case.run(stream)
    reference.run(stream)
    assert case.results() == reference.results()


def test_a_gru_of_one_step_in_place(engine, stream):
    def one_step(dims):
        return plain([1, *dims[1:]] if len(dims) == 3 else dims)

    case, reference = (execution("gru_forward", engine, one_step) for _ in range(2))
    case.outputs["DST_ITER"] = case.inputs["SRC_ITER"]
    case.run(stream)
    reference.run(stream)
    assert case.results() == reference.results()


def test_an_int8_convolution_of_one_pixel(engine, stream):
    image, filters = numbers(2, 4, 1, 1, dtype=np.uint8), numbers(6, 4, 1, 1, dtype=np.int8)
    mems = shared(engine, image, filters, np.zeros((2, 6, 1, 1), np.float32))
    pd = dnnl.convolution_forward.primitive_desc(
        *(engine, dnnl.prop_kind.forward_inference, algorithm.convolution_direct),
        *(*(mem.get_desc() for mem in mems), [1, 1], [0, 0], [0, 0]),
    )
    dnnl.convolution_forward(pd).execute(stream, dict(zip([SRC, WEIGHTS, DST], mems, strict=True)))
    np.testing.assert_array_equal(np.squeeze(mems[2]), image.squeeze() @ filters.squeeze().T)


@pytest.mark.parametrize("broadcast", list(np.ndindex(2, 2, 2)))
def test_a_broadcast_operand_of_a_batch_with_run_time_dimensions(broadcast, engine, stream):
    a, b = numbers(3, 5, 2), numbers(3, 2, 17)
    extra = numbers(*np.where(broadcast, 1, [3, 5, 17]))
    attr = attributes(("binary", algorithm.binary_add, plain(extra.shape)))
    batch, rows, columns = np.where(broadcast, LATE, extra.shape)
    mds = map(plain, [[batch, rows, 2], [batch, 2, columns], [batch, rows, columns]])
    matmul = dnnl.matmul(dnnl.matmul.primitive_desc(engine, *mds, attr))
    args = matmul_of(engine, a, b, numbers(3, 5, 17))[1]
    matmul.execute(stream, args | {OPERAND: memory.from_array(extra, engine)})
    np.testing.assert_array_equal(args[DST], a @ b + extra)


def test_one_column_with_gaps_and_run_time_dimensions(engine, stream):
    a, b, c = numbers(5, 2, dtype=np.uint8), numbers(2, 1, dtype=np.int8), numbers(5, 4)[:, :1]
    args = matmul_of(engine, a, b, c)[1]
    mds = (plain([LATE, LATE], mem.get_desc().get_data_type()) for mem in args.values())
    with refused("DNNL_ARG_DST must be contiguous"):
        dnnl.matmul(dnnl.matmul.primitive_desc(engine, *mds)).execute(stream, args)


@only_on(">=3.11")
def test_only_a_select_has_a_second_operand(engine):
    for _ in range(20):
        attr = attributes(("binary", algorithm.binary_add, plain([1, 4])), ("sum",))
        assert attr.get_post_ops().get_params_binary(0)[2].is_zero()
        pd = execution("matmul", engine, attr=attr).pd
        for key in [OPERAND + 1, OPERAND + dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE]:
            assert pd.query_md(dnnl.query.exec_arg_md, key).is_zero()


@only_on(">=3.11")
def test_a_select_post_op(engine, stream):
    a, b, other = numbers(2, 3), numbers(3, 4), numbers(2, 4)
    condition = (other > 0).astype(np.int8)
    operand, mask = shared(engine, other, condition)
    attr = attributes(("binary", algorithm.binary_select, operand.get_desc(), mask.get_desc()))
    matmul, args = matmul_of(engine, a, b, other.copy(), attr=attr)
    with refused("DNNL_ARG_SRC_2 is missing"):
        matmul.execute(stream, args | {OPERAND: operand})
    matmul.execute(stream, args | {OPERAND: operand, OPERAND + 1: mask})
    np.testing.assert_array_equal(args[DST], np.where(condition, a @ b, other))
