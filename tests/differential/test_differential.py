"""Runs the differential suite: briefly here, and at length under `make fuzz`."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.child import run_python

from differential.families import FAMILIES

# Accepted cases of each family in the long run, for each instruction set.
CASES = dict.fromkeys(FAMILIES, 2_500) | dict.fromkeys(["matmul", "convolution", "reorder"], 6_000)
CASES |= {name: 2_000 for name in FAMILIES if name.startswith("graph_")}
CASES |= {"rnn": 6_000, "binary": 5_000, "deconvolution": 4_000}
ISAS = ["DEFAULT", "AVX2"]


def run(isa, *arguments, status=0):
    """Gives the count of each kind of outcome, by family."""
    environment = {"ONEDNN_MAX_CPU_ISA": isa, "OMP_WAIT_POLICY": "passive"}
    child = run_python(
        "-m", "differential", *arguments, env=environment, timeout=7200, status=status
    )
    return json.loads(child.stdout.splitlines()[-1])


@pytest.mark.parametrize("isa", ISAS)
def test_briefly(isa):
    counts = run(isa, "--cases", 25)
    assert all(counts[name]["right"] >= 25 for name in FAMILIES)


def test_it_finds_wrong_numbers_and_crashes_without_the_workarounds():
    counts = run(
        "AVX2",
        "--api",
        "c",
        "--shrink",
        0,
        "--cases",
        60,
        "reorder",
        "matmul",
        "rnn",
        "group_normalization",
        status=1,
    )
    assert all(counts[name].get("wrong") for name in ("reorder", "matmul", "rnn"))
    assert any(each.get("crashed") for each in counts.values())


@pytest.mark.slow
def test_at_length():
    def play(job):
        isa, name = job
        return run(isa, name, "--cases", CASES[name], "--seed", ISAS.index(isa) + 1)[name]["right"]

    jobs = [(isa, name) for name in FAMILIES for isa in ISAS]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        runs = {job: pool.submit(play, job) for job in jobs}
    # A run is long, so it shows every family that fails and not only the first.
    failures = [f"{job}: {each.exception()}" for job, each in runs.items() if each.exception()]
    assert not failures, "\n".join(failures)
    right = {job: each.result() for job, each in runs.items()}
    print(right)
    assert sum(right.values()) >= 200_000


@pytest.mark.slow
@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize(("size", "count"), [("large", 4), ("huge", 1)])
def test_large_tensors(size, count, isa):
    counts = run(isa, "--size", size, "--cases", count, "--shrink", 0, "--seed", ISAS.index(isa))
    print(counts)
    assert counts
