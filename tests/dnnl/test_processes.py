"""Threads, forks, spawned children and exits. Each case runs in a process of its own."""

import textwrap

import pytest
from support.child import run_python, run_source

import dnnl

PRELUDE = """
import os, sys, threading, numpy as np, dnnl
from support.memories import matmul

def square(mem):
    engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
    result = dnnl.memory(mem.get_desc(), engine)
    matmul(dnnl.stream(engine), mem, mem, result)
    return result

def ones(size=256):
    engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
    return dnnl.memory.from_array(np.ones((size, size), np.float32), engine)

def compute():
    assert (np.asarray(square(ones())) == 256).all()

def compute_for_ever(started):
    while True:
        compute()
        started.set()

def start_busy_threads():
    for started in (threading.Event(), threading.Event()):
        threading.Thread(target=compute_for_ever, args=[started], daemon=True).start()
        started.wait()
"""
PARALLEL = {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"}


def run(source, **options):
    return run_source(PRELUDE + textwrap.dedent(source), env=PARALLEL, **options)


def test_the_thread_count_reaches_calls_from_every_thread():
    run("""
        def workers_started_by_a_call():
            before = set(os.listdir("/proc/self/task"))
            compute()
            started = set(os.listdir("/proc/self/task")) - before
            counts.append((dnnl.get_num_threads(), len(started)))

        assert dnnl.get_num_threads() == 3
        counts = []
        for count in (1, 4):
            dnnl.set_num_threads(count)
            thread = threading.Thread(target=workers_started_by_a_call)
            thread.start()
            thread.join()
        assert counts == [(1, 0), (4, 3)], counts
    """)


@pytest.mark.parametrize(
    ("count", "error"), [(0, ValueError), (-1, ValueError), (10**6, ValueError), (2.0, TypeError)]
)
def test_a_thread_count_that_cannot_work_is_refused(count, error):
    before = dnnl.get_num_threads()
    with pytest.raises(error):
        dnnl.set_num_threads(count)
    assert dnnl.get_num_threads() == before


def test_a_call_releases_the_gil():
    # With no forced switches, the watcher can only run while a call has let go of the GIL.
    run("""
        import time
        source, target = ones(1024), ones(1024)
        engine, md = source.get_engine(), source.get_desc()
        primitive = dnnl.matmul(dnnl.matmul.primitive_desc(engine, md, md, md))
        args = {dnnl.DNNL_ARG_SRC: source, dnnl.DNNL_ARG_WEIGHTS: source, dnnl.DNNL_ARG_DST: target}
        stream, ticks = dnnl.stream(engine), []
        sys.setswitchinterval(1000)

        def watch():
            while True:
                time.sleep(0.001)
                ticks.append(None)

        threading.Thread(target=watch, daemon=True).start()
        before = len(ticks)
        for _ in range(200):
            primitive.execute(stream, args)
            if len(ticks) > before:
                break
        else:
            raise AssertionError("no other thread ran")
    """)


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_pool_takes_and_returns_memory_and_errors(tmp_path, method):
    main = """
        if __name__ == "__main__":
            import multiprocessing
            compute()
            with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
                results = pool.map(square, [ones(200), ones(256), ones(300)])
                assert [np.asarray(each).min() for each in results] == [200, 256, 300]
                try:
                    pool.apply(dnnl.engine, (dnnl.engine.kind.gpu, 0))
                except dnnl.error as error:
                    print(error.status)
            compute()
    """
    program = tmp_path / "pool.py"
    program.write_text(PRELUDE + textwrap.dedent(main))
    assert run_python(program, method, env=PARALLEL).stdout.endswith("invalid_arguments\n")


def test_a_fork_while_other_threads_compute_gives_a_working_child():
    run("""
        import signal
        compute()
        inherited = ones()
        start_busy_threads()
        for _ in range(10):
            child = os.fork()
            if not child:
                signal.alarm(60)
                inherited.set_data_handle(np.ones((256, 256), np.float32))
                os._exit(int(np.asarray(square(inherited)).min() != 256))
            assert os.waitpid(child, 0)[1] == 0
    """)


def test_threads_that_replace_one_memorys_bytes_leave_it_whole():
    run("""
        from concurrent.futures import ThreadPoolExecutor
        mem = ones(256)
        sys.setswitchinterval(1e-6)

        def replace(value):
            mem.set_data_handle(np.full((256, 256), value, np.float32))
            copy = np.asarray(mem.to(mem.get_desc()))
            assert copy.min() == copy.max()

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(replace, range(300)))
        assert np.asarray(mem).ctypes.data == mem.get_data_handle().address
    """)


@pytest.mark.parametrize("attempt", range(3))
@pytest.mark.parametrize(("ending", "status"), [("", 0), ("sys.exit(3)", 3)])
def test_exit_while_threads_compute(ending, status, attempt):
    assert run(f"start_busy_threads()\n{ending}", status=status).stderr == ""


@pytest.mark.parametrize("attempt", range(4))
def test_exit_while_threads_make_short_calls(attempt):
    # Python ends these threads as they come back from a call, with the runtime on their stacks.
    run_source("""
        import threading
        from dnnl import memory

        def work(started):
            while True:
                memory.desc([2, 3], memory.data_type.f32, memory.format_tag.ab).reshape([6])
                started.set()

        for started in [threading.Event() for _ in range(6)]:
            threading.Thread(target=work, args=[started], daemon=True).start()
            started.wait()
    """)


def test_exit_with_every_class_alive_in_cycles_and_in_use_by_atexit():
    child = run("""
        import atexit
        from support.zoo import one_of_each
        alive = one_of_each()
        alive.append(alive)
        np.kept_by_another_module = one_of_each(), np.asarray(ones())
        atexit.register(compute)
    """)
    assert child.stderr == ""


def test_import_loads_neither_numpy_nor_the_extras_and_reads_no_isa():
    run_source("""
        import sys, dnnl
        heavy = {"numpy", "ml_dtypes", "ctypes", "pickle", "dnnl.graph", "dnnl._extras.layouts"}
        assert not heavy & set(sys.modules), heavy & set(sys.modules)
        dnnl.set_max_cpu_isa(dnnl.cpu_isa.sse41)
        assert dnnl.get_effective_cpu_isa() is dnnl.cpu_isa.sse41
    """)


def test_the_module_reports_its_setup_and_checks_a_matmul():
    lines = run_python("-m", "dnnl", env=PARALLEL).stdout.splitlines()
    report = {line[:8].strip(): line[9:] for line in lines}
    assert report["oneDNN"].startswith(f"{dnnl.DNNL_VERSION_MAJOR}.{dnnl.DNNL_VERSION_MINOR}.")
    assert report["CPU ISA"] == dnnl.get_effective_cpu_isa().name and "libdnnl" in report["library"]
    assert (report["threads"], report["engines"], report["matmul"]) == ("3", "1 cpu, 0 gpu", "ok")
