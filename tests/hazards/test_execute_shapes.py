"""Run-time dimensions, submemory, sparse tensors and arguments left unused."""

import numpy as np
import pytest
from support.descs import F32, LATE, S32, plain
from support.executions import execution, random_memory
from support.releases import only_on
from support.tensors import attributes, matmul_of, numbers, refused, relu_of, shared

import dnnl
from dnnl import DNNL_ARG_DST as DST
from dnnl import DNNL_ARG_SRC as SRC
from dnnl import DNNL_ARG_WEIGHTS as WEIGHTS
from dnnl import memory


def run_matmul(engine, stream, pd, *arrays):
    keys = [SRC, WEIGHTS, DST, dnnl.DNNL_ARG_BIAS]
    dnnl.matmul(pd).execute(stream, dict(zip(keys, shared(engine, *arrays), strict=False)))


@pytest.mark.parametrize(
    ("a", "b"), [((2, 3), (3, 4)), ((1, 7), (7, 1)), ((2, 5, 3), (2, 3, 4)), ((2, 5, 3), (1, 3, 4))]
)
def test_a_matmul_with_run_time_dimensions(a, b, engine, stream):
    late, a, b = plain([LATE] * len(a)), numbers(*a), numbers(*b)
    c = np.zeros_like(a @ b)
    run_matmul(engine, stream, dnnl.matmul.primitive_desc(engine, late, late, late), a, b, c)
    np.testing.assert_array_equal(c, a @ b)


@pytest.mark.parametrize(
    ("shapes", "text"),
    [
        ([(2, 2, 3), (2, 9, 4), (2, 2, 4), (1, 1, 4)], "WEIGHTS must have 3 in dimension 1"),
        ([(2, 9, 3), (2, 3, 4), (2, 2, 4), (1, 1, 4)], "DST must have 9 in dimension 1"),
        ([(2, 2, 3), (2, 3, 9), (2, 2, 4), (1, 1, 4)], "DST must have 9 in dimension 2"),
        ([(2, 2, 3), (3, 3, 4), (2, 2, 4), (1, 1, 4)], "WEIGHTS must have 2 in dimension 0"),
        ([(2, 2, 3), (2, 3, 4), (1, 2, 4), (1, 1, 4)], "DST must have 2 in dimension 0"),
        ([(2, 2, 3), (2, 3, 4), (2, 2, 4), (1, 1, 3)], "BIAS must have 4 in dimension 2"),
        ([(2, 3), (2, 3, 4), (2, 2, 4), (1, 1, 4)], r"SRC must be f32 \[\*, \*, \*\]"),
        ([(2, 2, 0), (2, 0, 4), (2, 2, 4), (1, 1, 4)], "must have elements"),
    ],
)
def test_run_time_dimensions_that_disagree(shapes, text, engine, stream):
    late = plain([LATE] * 3)
    pd = dnnl.matmul.primitive_desc(engine, late, late, plain([1, 1, LATE]), late)
    with refused(text):
        run_matmul(engine, stream, pd, *(numbers(*shape) for shape in shapes))


def test_scales_follow_a_run_time_dimension(engine, stream):
    late = plain([3, LATE]), plain([2, LATE])
    attr = attributes(scales_mask=[(WEIGHTS, 2)])
    matmul = dnnl.matmul(dnnl.matmul.primitive_desc(engine, plain([2, 3]), *late, attr))
    a, scales = numbers(2, 3), numbers(4)
    table = {dnnl.DNNL_ARG_ATTR_SCALES | WEIGHTS: memory.from_array(scales, engine)}
    _, args = matmul_of(engine, a, numbers(3, 4), numbers(2, 4))
    matmul.execute(stream, args | table)
    np.testing.assert_array_equal(args[DST], a @ numbers(3, 4) * scales)
    with refused(r"stored as \[9\]"):
        matmul.execute(stream, matmul_of(engine, a, numbers(3, 9), numbers(2, 9))[1] | table)


def test_a_reorder_with_run_time_dimensions(engine, stream):
    transposed = memory.desc([LATE, LATE], F32, memory.format_tag.ba)
    reorder = dnnl.reorder(
        dnnl.reorder.primitive_desc(engine, plain([LATE] * 2), engine, transposed)
    )
    src, dst, short = shared(engine, numbers(3, 4), numbers(4, 3).T, numbers(2, 3).T)
    reorder.execute(stream, src, dst)
    np.testing.assert_array_equal(dst, src)
    with refused("must have 2 in dimension 1"):
        reorder.execute(stream, src, short)


def test_a_concat_of_many_sources(engine, stream):
    values, joined = numbers(100, 1, 3), np.zeros((100, 3), np.float32)
    pd = dnnl.concat.primitive_desc(engine, plain([100, 3]), 0, [plain([1, 3])] * 100)
    args = dict(enumerate(shared(engine, *values), dnnl.DNNL_ARG_MULTIPLE_SRC))
    dnnl.concat(pd).execute(stream, args | {DST: memory.from_array(joined, engine)})
    np.testing.assert_array_equal(joined, values[:, 0])


def test_one_half_of_a_memory_is_copied_to_the_other(engine, stream):
    values = numbers(4, 8)
    expected, parent = np.tile(values[:, :4], 2), memory.from_array(values, engine)
    left, right, middle = (
        memory(parent.get_desc().submemory_desc([4, 4], [0, column]), engine, parent)
        for column in (0, 4, 3)
    )
    with refused("shares bytes"):
        dnnl.reorder(left, middle).execute(stream, left, middle)
    dnnl.reorder(left, right).execute(stream, left, right)
    np.testing.assert_array_equal(values, expected)


def test_overlap_is_judged_as_numpy_judges_it(engine, stream):
    random, storage, verdicts = np.random.default_rng(0), numbers(7, 9, 11), set()
    for _ in range(300):
        cuts = random.integers(1, 4, (2, 3, 2))
        one, other = (storage[tuple(slice(a, a + 2 * b, b) for a, b in cut)] for cut in cuts)
        if (cuts[0] == cuts[1]).all():
            continue
        src, dst = shared(engine, one, other)
        verdicts.add(overlaps := np.shares_memory(one, other))
        if overlaps:
            with refused("shares bytes"):
                dnnl.reorder(src, dst).execute(stream, src, dst)
        else:
            dnnl.reorder(src, dst).execute(stream, src, dst)
            np.testing.assert_array_equal(one, other)
    assert verdicts == {True, False}


def test_the_stride_of_a_dimension_of_size_one_is_free(engine, stream):
    values = numbers(4)
    relu, args = relu_of(engine, *shared(engine, numbers(1, 4), numbers(1, 4)))
    relu.execute(stream, args | {SRC: memory(memory.desc([1, 4], F32, [99, 1]), engine, values)})
    np.testing.assert_array_equal(args[DST], [np.maximum(values, 0)])


def test_a_larger_memory_is_refused_with_the_way_out(engine, stream):
    relu, args = relu_of(engine, *shared(engine, numbers(4), numbers(4)))
    larger = memory.from_array(numbers(8), engine)
    with refused(r"memory\(expected_md, engine, mem\)"):
        relu.execute(stream, args | {SRC: larger})
    relu.execute(stream, args | {SRC: memory(plain([4]), engine, larger)})
    np.testing.assert_array_equal(args[DST], np.maximum(numbers(8)[:4], 0))


@pytest.mark.parametrize(
    ("name", "argument", "md"),
    [
        ("gru_forward", "SRC_ITER_C", memory.desc()),
        ("eltwise_backward", "WORKSPACE", plain([64])),
        ("layer_normalization_backward", "SHIFT", plain([6])),
    ],
)
def test_customary_spare_arguments(name, argument, md, engine, stream):
    case, reference = execution(name, engine), execution(name, engine)
    case.run(stream, **{argument: memory(md, engine)})
    reference.run(stream)
    assert case.results() == reference.results()


def test_statistics_that_inference_would_ignore(engine, stream):
    md = plain([2, 3])
    pd = dnnl.batch_normalization_forward.primitive_desc(
        engine, dnnl.prop_kind.forward_inference, md, md, 1e-5, dnnl.normalization_flags.none
    )
    args = {SRC: random_memory(md, engine), DST: memory(md, engine)}
    for key in ["DNNL_ARG_MEAN", "DNNL_ARG_SHIFT"]:
        with refused(f"{key} .* would be ignored"):
            spare = {getattr(dnnl, key): memory(plain([3]), engine)}
            dnnl.batch_normalization_forward(pd).execute(stream, args | spare)


def test_a_stream_of_another_engine(engine):
    relu, args = relu_of(engine, *shared(engine, numbers(4), numbers(4)))
    with refused("must be on the engine that the primitive was made for"):
        relu.execute(dnnl.stream(dnnl.engine(dnnl.engine.kind.cpu, 0)), args)


@only_on(">=3.11")
@pytest.mark.parametrize(
    ("encoding", "part", "position", "value"),
    [
        *(("csr", 1, 2, bad) for bad in (4, -1, 2**30)),
        *(("csr", 2, position, bad) for position, bad in [(0, -1), (2, 0), (3, 4)]),
        *(("coo", part, 2, bad) for part, bad in [(1, 3), (1, -1), (2, 4)]),
        ("coo", 1, 0, 2),
    ],
)
def test_sparse_indices_are_checked_at_each_call(encoding, part, position, value, engine, stream):
    values, columns = np.float32([1, 2, 3]), np.int32([0, 3, 1])
    dense, b = np.float32([[1, 0, 0, 2], [0, 0, 0, 0], [0, 3, 0, 0]]), numbers(4, 5)
    if encoding == "csr":
        md, parts = memory.desc.csr([3, 4], F32, 3, S32, S32), [columns, np.int32([0, 2, 2, 3])]
    else:
        md, parts = memory.desc.coo([3, 4], F32, 3, S32), [np.int32([0, 0, 2]), columns]
    matmul, args = matmul_of(engine, memory(md, engine, [values, *parts]), b, numbers(3, 5))
    plan = dnnl.plan(stream, [(matmul, args)])
    matmul.execute(stream, args)
    np.testing.assert_array_equal(args[DST], dense @ b)

    parts[part - 1][position] = value
    for run in [lambda: matmul.execute(stream, args), plan.run]:
        with refused(f"DNNL_ARG_SRC must have .* in handle {part}, but has"):
            run()
