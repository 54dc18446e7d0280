"""Objects are made, used and freed by any thread, and by several at once."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.child import run_source
from support.descs import plain
from support.executions import NAMES, execution
from support.tensors import matmul_of, numbers, relu_of, shared

import dnnl
from dnnl import DNNL_ARG_DST as DST
from dnnl import DNNL_ARG_SRC as SRC
from dnnl import algorithm, memory


@pytest.fixture(autouse=True)
def one_openmp_thread():
    """More would only spin, as the tests' own threads fill the cores."""
    before = dnnl.get_num_threads()
    dnnl.set_num_threads(1)
    yield
    dnnl.set_num_threads(before)


def together(*jobs):
    """Runs each job in a thread of its own, and returns their results."""
    start = threading.Barrier(len(jobs))

    def run(job):
        start.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


@pytest.mark.parametrize("name", NAMES)
def test_made_run_and_freed_by_three_threads(name, engine, stream):
    reference = execution(name, engine)
    reference.run(stream)
    (case,) = together(lambda: execution(name, engine))
    together(lambda: case.run(stream))
    together(case.primitive.close)
    assert case.results() == reference.results()


def test_one_matmul_serves_many_threads(engine, stream):
    # Transposed weights are repacked into the scratchpad at each call.
    def operands(seed):
        return numbers(64, 96) + seed, (numbers(80, 96) - seed).T, numbers(64, 80)

    matmul, _ = matmul_of(engine, *operands(0))

    def wrong_results(seed):
        a, b, c = operands(seed)
        args, expected, wrong = matmul_of(engine, a, b, c)[1], a @ b, 0
        for _ in range(500):
            matmul.execute(stream, args)
            wrong += not np.array_equal(c, expected)
        return wrong

    assert together(*(lambda seed=seed: wrong_results(seed) for seed in range(4))) == [0] * 4


def test_one_plan_serves_many_threads(engine, stream):
    a, b, c = numbers(64, 96), numbers(80, 96).T, np.zeros((64, 80), np.float32)
    ops, attr = dnnl.post_ops(), dnnl.primitive_attr()
    ops.append_sum()
    attr.set_post_ops(ops)
    plan = dnnl.plan(stream, [matmul_of(engine, a, b, c, attr=attr)])
    together(*[lambda: [plan.run() for _ in range(100)]] * 4)
    np.testing.assert_array_equal(c, 400 * (a @ b))


def test_threads_change_and_read_one_attribute(engine):
    attr, ops = dnnl.primitive_attr(), dnnl.post_ops()
    mds = plain([2, 3]), plain([3, 4]), plain([2, 4])

    def change():
        for count in range(400):
            mine = dnnl.post_ops()
            for _ in range(count % 5):
                mine.append_eltwise(algorithm.eltwise_relu, 0.0, 0.0)
            attr.set_post_ops(mine)
            attr.set_scales_mask(SRC, 0)
            attr.set_rnn_weights_qparams(0, [1.0])
            if count % 50 == 0:
                ops.append_sum()

    def read():
        for _ in range(100):
            assert attr.get_post_ops().len() < 5
            dnnl.matmul.primitive_desc(engine, *mds, attr, allow_empty=True)

    together(change, change, change, read)
    assert ops.len() == 24


def test_next_impl_while_another_thread_makes_primitives(engine):
    for _ in range(10):
        pd = execution("convolution_forward", engine).pd
        together(
            lambda pd=pd: list(iter(pd.next_impl, False)),
            lambda pd=pd: [dnnl.convolution_forward(pd) for _ in range(10)],
        )
        assert not pd.next_impl()


LARGE = 1 << 18  # malloc unmaps so many floats when they are freed


@pytest.mark.parametrize("through_plan", [False, True])
def test_buffers_are_replaced_during_calls(through_plan, engine, stream):
    relu, args = relu_of(engine, *shared(engine, np.ones(LARGE, "f"), np.ones(LARGE, "f")))
    run = (
        dnnl.plan(stream, [(relu, args)]).run
        if through_plan
        else lambda: relu.execute(stream, args)
    )
    result = np.asarray(args[DST])

    def replace():
        for _ in range(150):
            args[SRC].set_data_handle(np.ones(LARGE, "f"))

    def compute():
        for _ in range(150):
            run()
            assert result.min() == result.max() == 1

    together(replace, replace, compute)


@pytest.mark.parametrize("first", range(5))
def test_everything_is_closed_during_a_call(first, engine, stream):
    relu, args = relu_of(engine, *(memory(plain([LARGE]), engine) for _ in range(2)))
    things, running = [*args.values(), relu, stream, engine], threading.Event()

    def run():
        with pytest.raises(ValueError, match="closed"):
            while True:
                running.set()
                relu.execute(stream, args)

    def close():
        running.wait()
        for thing in things[first:] + things[:first]:
            thing.close()

    together(run, close)


def test_python_runs_during_a_call(engine, stream):
    """Another thread sees the output half written, which it could not if the GIL were held."""
    dst = np.zeros((512, 512), np.float32)
    matmul, args = matmul_of(engine, np.ones((512, 512), "f"), np.ones((512, 512), "f"), dst)
    seen, done = threading.Event(), threading.Event()

    def run():
        for _ in range(2000):
            dst[0, 0] = dst[-1, -1] = -1
            matmul.execute(stream, args)
            if seen.is_set():
                break
        done.set()

    def watch():
        while not done.is_set():
            first, last = dst[[0, -1], [0, -1]]
            if first > 0 > last:  # some kernels write partial sums first
                seen.set()

    together(run, watch)
    assert seen.is_set()


def test_the_thread_count_changes_between_creation_and_execution():
    run_source(
        """
        import itertools

        import numpy as np

        import dnnl
        from support.executions import NAMES, execution

        engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
        stream = dnnl.stream(engine)
        for name in NAMES:
            results = []
            for described, made, run in [(1, 1, 1), (1, 8, 8), (8, 8, 8), (4, 1, 1)]:
                dnnl.set_num_threads(described)
                case = execution(name, engine)
                dnnl.set_num_threads(made)
                case.primitive = type(case.primitive)(case.pd)
                dnnl.set_num_threads(run)
                case.run(stream)
                assert dnnl.get_num_threads() == run
                results.append(np.frombuffer(b"".join(case.results().values()), np.float32))
                np.testing.assert_allclose(results[-1], results[0], 1e-4, 1e-4, err_msg=name)
        """,
        env={"OMP_WAIT_POLICY": "passive"},
    )
