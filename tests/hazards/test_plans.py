"""`dnnl.plan`."""

import gc
import weakref

import numpy as np
import pytest
from support.executions import NAMES, execution
from support.tensors import matmul_of, numbers, refused, relu_of, shared

import dnnl
from dnnl import DNNL_ARG_DST as DST
from dnnl import DNNL_ARG_SRC as SRC


@pytest.fixture
def steps(engine):
    """relu(a @ b), through a memory that both steps use."""
    first = matmul_of(engine, numbers(2, 3), numbers(3, 4), np.zeros((2, 4), np.float32))
    return [first, relu_of(engine, first[1][DST], *shared(engine, np.zeros((2, 4), np.float32)))]


def expected(a):
    return np.maximum(a @ numbers(3, 4), 0)


def test_it_sees_new_data(steps, stream):
    a, result = np.asarray(steps[0][1][SRC]), np.asarray(steps[1][1][DST])
    plan = dnnl.plan(stream, iter(steps))
    assert (len(plan), repr(plan)) == (2, "<dnnl.plan of 2 steps>")
    assert not result.any()
    for _ in range(2):
        plan.run()
        np.testing.assert_array_equal(result, expected(a))
        a *= -1


def test_every_primitive_in_one_plan(engine, stream):
    cases, references = ([execution(name, engine) for name in NAMES] for _ in range(2))
    dnnl.plan(stream, [case.step for case in cases]).run()
    for case, reference in zip(cases, references, strict=True):
        reference.run(stream)
        assert case.results() == reference.results()


def test_an_rnn_carries_its_state_from_run_to_run(engine, stream):
    case, reference = (execution("gru_forward", engine) for _ in range(2))
    case.outputs["DST_ITER"] = case.inputs["SRC_ITER"]
    plan = dnnl.plan(stream, [case.step])
    for _ in range(3):
        plan.run()
        reference.run(stream)
        assert case.results() == reference.results()
        np.asarray(reference.inputs["SRC_ITER"])[:] = reference.outputs["DST_ITER"]


def test_a_bad_step_is_named(steps, stream):
    with pytest.raises(TypeError, match="step 1 must be a primitive and a dict"):
        dnnl.plan(stream, [steps[0], steps[1][0]])
    with refused("step 0: the stream must be on the engine"):
        dnnl.plan(dnnl.stream(dnnl.engine(dnnl.engine.kind.cpu, 0)), steps)
    del steps[1][1][SRC]
    with refused("step 1: DNNL_ARG_SRC is missing"):
        dnnl.plan(stream, steps)


def test_an_error_names_the_users_call(steps, stream):
    def message(kind, call, *arguments):
        with pytest.raises(kind) as caught:
            call(*arguments)
        assert "_native" not in str(caught.value)
        return str(caught.value)

    def with_second(args):
        return dnnl.plan(stream, [steps[0], (steps[1][0], args)])

    shown = "\n  in dnnl.plan(stream=<dnnl.stream on cpu>, steps[1]=[<dnnl.eltwise_forward"
    assert shown in message(dnnl.error, with_second, {})
    assert message(TypeError, with_second, {SRC: 3}).startswith("plan(): step 1: value at 1: ")
    assert message(OverflowError, with_second, {2**40: None}).startswith("plan(): step 1: key ")
    empty = message(dnnl.error, dnnl.plan, dnnl.stream(), [])
    assert empty.endswith("\n  in dnnl.plan(stream=<dnnl.stream empty>)")

    plan = dnnl.plan(stream, steps)
    steps[1][1][DST].set_data_handle(None)
    assert message(dnnl.error, plan.run).endswith("in dnnl.plan.run(self=<dnnl.plan of 2 steps>)")
    stream.close()
    assert message(ValueError, dnnl.plan, stream, []).startswith("plan(): argument 'stream': ")


@pytest.mark.parametrize("let_go", ["close", "reset"])
def test_it_outlives_all_that_it_uses(let_go, steps, engine, stream):
    result = np.asarray(steps[1][1][DST])
    plan = dnnl.plan(stream, steps)
    for thing in [engine, stream, *(x for step in steps for x in [step[0], *step[1].values()])]:
        thing.close() if let_go == "close" else thing.reset(None)
    steps.clear()
    gc.collect()
    plan.run()
    np.testing.assert_array_equal(result, expected(numbers(2, 3)))


def test_a_new_buffer_is_checked_before_any_step_runs(steps, stream):
    plan = dnnl.plan(stream, steps)
    middle, last = steps[1][1][SRC], steps[1][1][DST]
    for buffer, text in [(None, "must have a buffer"), (bytes(32), "read-only")]:
        last.set_data_handle(buffer)
        for _ in range(2):
            with refused(f"step 1: DNNL_ARG_DST .*{text}"):
                plan.run()
    assert not np.asarray(middle).any()

    last.set_data_handle(result := np.zeros((2, 4), np.float32))
    steps[0][1][SRC].set_data_handle(-numbers(2, 3))
    plan.run()
    np.testing.assert_array_equal(result, expected(-numbers(2, 3)))

    middle.set_data_handle(storage := np.zeros(8, np.float32))
    steps[0][1][SRC].set_data_handle(storage)
    with refused("step 0: DNNL_ARG_DST shares bytes with DNNL_ARG_SRC"):
        plan.run()


def test_closing_it_frees_the_arrays(engine, stream):
    array = numbers(4)
    alive = weakref.ref(array)
    with dnnl.plan(stream, [relu_of(engine, *shared(engine, array, array))]) as plan:
        del array
        gc.collect()
        assert alive() is not None
    assert alive() is None
    with pytest.raises(ValueError, match="closed"):
        plan.run()


def test_an_empty_plan(stream):
    assert dnnl.plan(stream, []).run() is None
