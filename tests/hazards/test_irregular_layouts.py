"""Layouts that oneDNN accepts and then misreads must give the result of a row-major tensor."""

import numpy as np
import pytest
from support.descs import F32, LATE, OPERAND, desc, plain
from support.executions import NAMES, cases, execution, is_rnn
from support.tensors import attributes, matmul_of, numbers, shared

import dnnl
from dnnl import DNNL_ARG_DST as DST
from dnnl import DNNL_ARG_SRC as SRC
from dnnl import DNNL_ARG_WEIGHTS as WEIGHTS
from dnnl import algorithm, memory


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
    dnnl.plan(stream, [case.step]).run()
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


def scattered(random, shape, dtype=np.float32):
    """An array with its dimensions in any order, and gaps after some."""
    order = random.permutation(len(shape)) if random.random() < 0.4 else np.arange(len(shape))
    parent = random.integers(0, 4, [shape[dim] + 2 * (random.random() < 0.3) for dim in order])
    part = parent.astype(dtype)[tuple(slice(shape[dim]) for dim in order)]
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


def test_an_augru_with_its_attention_by_batch(engine, stream):
    def md(dims):
        return memory.desc(dims, F32, memory.format_tag.bac) if dims == [3, 2, 1] else plain(dims)

    case, reference = (execution("augru_forward", engine, m) for m in (md, plain))
    fill_like(case, reference, stream)
    case.run(stream)
    reference.run(stream)
    assert case.results() == reference.results()


@pytest.mark.parametrize("name", [n for n in NAMES if is_rnn(n) and "_backward" in n])
def test_a_backward_rnn_with_only_its_source_by_batch(name, engine, stream):
    reference = execution(name, engine)
    reference.run(stream)
    arguments = list(cases(engine, plain)[name][0])
    source = reference.inputs["SRC_LAYER"]
    by_batch = desc(source.get_desc().get_dims(), "ntc")
    arguments[[isinstance(each, memory.desc) for each in arguments].index(True)] = by_batch
    pd = getattr(dnnl, name).primitive_desc(*arguments, reference.forward.pd)

    case = execution(name, engine)
    case.primitive = getattr(dnnl, name)(pd)
    case.run(stream, SRC_LAYER=source.to(by_batch))
    for output in reference.results():
        np.testing.assert_allclose(case.outputs[output], reference.outputs[output], 1e-3, 1e-4)


def test_a_gru_of_one_step_in_place(engine, stream):
    def one_step(dims):
        return plain([1, *dims[1:]] if len(dims) == 3 else dims)

    case, reference = (execution("gru_forward", engine, one_step) for _ in range(2))
    case.outputs["DST_ITER"] = case.inputs["SRC_ITER"]
    case.run(stream)
    reference.run(stream)
    assert case.results() == reference.results()


@pytest.mark.parametrize("types", [(np.float32, np.float32), (np.uint8, np.int8)])
def test_any_views_with_run_time_strides(types, engine, stream):
    """Only the last stride is fixed, at 1, so oneDNN picks the kernel that is built on gemm."""
    random, ran = np.random.default_rng(0), 0
    for _ in range(300):
        batch, (m, k, n) = random.choice([1, 2, 3], 2), random.choice([1, 2, 17], 3)
        shapes = [(*batch, *matrix) for matrix in [(m, k), (k, n), (m, n)]]
        a, b, c = map(scattered, [random] * 3, shapes, [*types, np.float32])
        if any(each.shape[-1] > 1 and each.strides[-1] > each.itemsize for each in (a, b, c)):
            continue
        mems = shared(engine, a, b, c)
        mds = [desc([LATE] * 4, [LATE] * 3 + [1], m.get_desc().get_data_type().name) for m in mems]
        matmul = dnnl.matmul(dnnl.matmul.primitive_desc(engine, *mds))
        dnnl.plan(stream, [(matmul, dict(zip([SRC, WEIGHTS, DST], mems, strict=True)))]).run()
        np.testing.assert_array_equal(c, a.astype(int) @ b)
        ran += 1
    assert ran > 100


def test_a_sum_that_converts_into_a_submemory(engine, stream):
    values, parent = numbers(2, 4), np.ones((4, 4), np.int8)
    src, whole = shared(engine, values, parent)
    part = memory(whole.get_desc().submemory_desc([2, 4], [2, 0]), engine, whole)
    pd = dnnl.sum.primitive_desc(engine, part.get_desc(), [3.0], [src.get_desc()])
    dnnl.sum(pd).execute(stream, {dnnl.DNNL_ARG_MULTIPLE_SRC: src, DST: part})
    np.testing.assert_array_equal(parent, np.vstack([np.ones((2, 4)), 3 * values]))


def test_an_rnn_over_a_batch_of_one_with_a_short_stride(engine, stream):
    def usual(dims):
        return plain([1 if size == 2 else size for size in dims])

    def short(dims):
        return desc([3, 1, 4], [4, 1, 1]) if dims == [3, 2, 4] else usual(dims)

    case, reference = (execution("gru_forward", engine, md) for md in (short, usual))
    case.run(stream)
    reference.run(stream)
    assert case.results() == reference.results()
