"""A compiled partition as a step of a plan, with the checks of its `execute`."""

import gc

import numpy as np
import pytest
from support.graphs import compile_op, lt
from support.releases import only_on
from support.tensors import numbers, refused, relu_of, shared

import dnnl
from dnnl.graph import tensor

pytestmark = only_on(">=3.2")

PORTS = lt(0, [3, 4]), lt(1, [4, 5]), lt(2, [3, 5])


@pytest.fixture
def arrays():
    return numbers(3, 4), numbers(4, 5), np.zeros((3, 5), np.float32)


@pytest.fixture
def step(engine, arrays):
    a, b, c = (tensor(port, engine, array) for port, array in zip(PORTS, arrays, strict=True))
    return compile_op(engine, "MatMul", list(PORTS[:2]), [PORTS[2]]), [a, b], [c]


def test_it_runs_in_turn_with_primitives(engine, stream, arrays, step):
    a, b, c = arrays
    expected = np.maximum(np.maximum(a, 0) @ b, 0)
    first, last = (relu_of(engine, *shared(engine, each, each)) for each in (a, c))
    plan = dnnl.plan(stream, [first, step, last])
    assert not c.any()
    plan.run()
    np.testing.assert_array_equal(c, expected)
    assert [each.operation for each in plan.profile()][:2] == ["eltwise_forward", "MatMul"]


def test_the_plan_keeps_what_is_closed_and_sees_new_buffers(stream, arrays, step):
    plan = dnnl.plan(stream, [step])
    partition, inputs, outputs = step
    inputs[0].set_data_handle(2 * arrays[0])
    for each in (partition, *inputs, *outputs):
        each.close()
    inputs.clear()
    gc.collect()
    plan.run()
    np.testing.assert_array_equal(arrays[2], 2 * arrays[0] @ arrays[1])


def test_a_step_is_checked_when_it_is_added(stream, step):
    partition, inputs, outputs = step
    with refused(r"step 1: .*inputs\[0\]"):
        dnnl.plan(stream, [step, (partition, inputs[::-1], outputs)])
    with refused("step 0: .*2 tensors"):
        dnnl.plan(stream, [(partition, inputs[:1], outputs)])
    with refused("step 0: .*another engine"):
        dnnl.plan(dnnl.stream(dnnl.engine(dnnl.engine.kind.cpu, 0)), [step])
    with refused("empty"):
        dnnl.plan(stream, [(dnnl.graph.compiled_partition(), inputs, outputs)])
    with pytest.raises(TypeError, match=r"plan\(\): step 0"):
        dnnl.plan(stream, [(partition, [1, 2], outputs)])
    with pytest.raises(TypeError, match=r"step 0 must be .* a compiled partition"):
        dnnl.plan(stream, [(partition, inputs)])


def test_a_step_is_checked_again_when_it_runs(stream, step):
    plan = dnnl.plan(stream, [step])
    step[2][0].set_data_handle(bytes(60))
    with refused("step 0: .*read-only"):
        plan.run()
