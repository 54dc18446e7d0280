"""Runs each target in child processes: briefly here, and at length under `make fuzz`."""

import collections
import json

import pytest
from support.child import run_python

# Cases in the long run. The short run has a hundredth.
CASES = {
    "memory_descs": 20_000,
    "primitive_descs": 40_000,
    "executions": 15_000,
    "closings": 5_000,
    "graphs": 20_000,
    "layouts": 20_000,
    "graph_layouts": 10_000,
    "gemms": 5_000,
}
BATCH = 2_500  # Hypothesis slows down as it remembers more cases

# Freed memory is overwritten, so that using it shows.
POISONED = {"MALLOC_PERTURB_": "165", "OMP_WAIT_POLICY": "passive"}


def fuzz(target, count, journal):
    outcomes = collections.Counter()
    for seed, done in enumerate(range(0, count, BATCH)):
        options = ["--cases", min(BATCH, count - done), "--seed", seed]
        child = run_python(
            "-m", "fuzz", target, journal, *options, env=POISONED, timeout=3600, status=None
        )
        assert child.returncode == 0, (
            f"exit status {child.returncode} at {journal.read_text()}\n{child.stderr}\n"
            f"To play it again: PYTHONPATH=tests python -m fuzz {target} {journal}"
        )
        outcomes.update(json.loads(child.stdout.splitlines()[-1]))
    assert outcomes.total() == count
    assert outcomes["ran"] > count / 20, "too few cases get as far as oneDNN's kernels"
    return outcomes


@pytest.mark.parametrize("target", CASES)
def test_briefly(target, tmp_path):
    fuzz(target, CASES[target] // 100, tmp_path / "case")


@pytest.mark.slow
@pytest.mark.parametrize("target", CASES)
def test_at_length(target, tmp_path):
    print(target, dict(fuzz(target, CASES[target], tmp_path / "case")))


def test_every_method_of_default_empty_and_real_objects():
    child = run_python("-m", "fuzz.sweep", env=POISONED, status=None)
    assert child.returncode == 0, f"{child.stdout.splitlines()[-1:]}\n{child.stderr}"
    classes, calls = map(int, child.stderr.split())
    assert classes > 80
    assert calls > 10_000
