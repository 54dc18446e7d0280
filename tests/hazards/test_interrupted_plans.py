"""Signals during `plan.run()`. Each test runs in a child, since it sets handlers."""

import textwrap

import pytest
from support.child import run_source

# Each step adds 1 to `counts`. Another thread sends the signal once it sees the first step's work.
# A run may end before that thread gets a core, and is then tried again.
SETUP = """
import os, signal, threading, numpy as np, dnnl
from dnnl import memory

STEPS = 2000
engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
counts = np.zeros(1 << 19, np.float32)
mem = memory.from_array(counts, engine)
add = dnnl.eltwise_forward(dnnl.eltwise_forward.primitive_desc(
    engine, dnnl.prop_kind.forward_inference, dnnl.algorithm.eltwise_linear,
    mem.get_desc(), mem.get_desc(), 1.0, 1.0))
step = add, {dnnl.DNNL_ARG_SRC: mem, dnnl.DNNL_ARG_DST: mem}
plan = dnnl.plan(dnnl.stream(engine), [step] * STEPS)

def signal_when_running(number):
    while not counts[0]:
        pass
    os.kill(os.getpid(), number)

def interrupt(action, number=signal.SIGINT):
    "Returns how many steps had run when `action` was called, part of the way through."
    seen = []
    def handler(*_):
        seen.append(int(counts[0]))
        if seen[-1] < STEPS:
            action()
    signal.signal(number, handler)
    for _ in range(20):
        counts[:] = 0
        sender = threading.Thread(target=signal_when_running, args=[number])
        sender.start()
        try:
            plan.run()
        except KeyboardInterrupt:
            pass
        sender.join()
        if seen and seen[-1] < STEPS:
            return seen[-1]
    raise AssertionError(f"no signal came between steps: {seen}")
"""


def run(source):
    run_source(SETUP + textwrap.dedent(source), env={"OMP_NUM_THREADS": "1"})


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGALRM"])
def test_a_handler_that_raises_stops_the_run_and_the_next_starts_afresh(name):
    run(f"""
        for _ in range(2):
            done = interrupt(lambda: signal.default_int_handler(0, None), signal.{name})
            assert (counts == done).all()
            plan.run()
            assert (counts == done + STEPS).all()
    """)


@pytest.mark.parametrize(
    ("action", "runs"), [("int", 1), ("plan.close", 1), ("mem.close", 1), ("plan.run", 2)]
)
def test_after_a_handler_that_returns_each_step_has_run_once(action, runs):
    run(f"""
        interrupt({action})
        assert (counts == {runs} * STEPS).all()
    """)


def test_a_handler_may_change_a_buffer_which_is_then_checked():
    run("""
        other = np.zeros_like(counts)
        done = interrupt(lambda: mem.set_data_handle(other))
        assert (counts == done).all() and (other == STEPS - done).all()

        mem.set_data_handle(counts)
        try:
            interrupt(lambda: mem.set_data_handle(None))
        except dnnl.error as error:
            assert "must have a buffer" in str(error)
        else:
            raise AssertionError
    """)


def test_a_plan_in_another_thread_runs_on():
    run("""
        seen = threading.Event()
        signal.signal(signal.SIGINT, lambda *_: seen.set())
        worker = threading.Thread(target=plan.run)
        worker.start()
        signal_when_running(signal.SIGINT)
        worker.join()
        assert seen.is_set() and (counts == STEPS).all()
    """)


def test_an_ignored_signal_stays_ignored():
    run("""
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sender = threading.Thread(target=signal_when_running, args=[signal.SIGINT])
        sender.start()
        plan.run()
        sender.join()
        assert (counts == STEPS).all()
    """)
