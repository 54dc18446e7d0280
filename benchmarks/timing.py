"""Take samples from several contenders in turn, and check that they did the same work."""

import os
import random
import subprocess
import time
import timeit
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from benchmarks import ROOT
from bindweed.errors import BindweedError

Sample = TypeVar("Sample")
Sampler = Callable[[], float]

BATCH_SECONDS = 0.002


def interleave(
    samplers: Mapping[str, Callable[[], Sample]], rounds: int
) -> dict[str, list[Sample]]:
    """Sample every contender once a round, in an order that changes from round to round."""
    samples: dict[str, list[Sample]] = {name: [] for name in samplers}
    shuffler = random.Random(0)
    for _ in range(rounds):
        for name in shuffler.sample(list(samplers), len(samplers)):
            samples[name].append(samplers[name]())
    return samples


def batched(run: Callable[[int], object], per: int = 1) -> Sampler:
    """Time `run(count)`, which does something short `count * per` times."""

    def seconds(count: int) -> float:
        return timeit.timeit(lambda: run(count), number=1)

    run(1)
    count = 1
    while min(seconds(count) for _ in range(3)) < BATCH_SECONDS:
        count *= 2
    return lambda: seconds(count) / (count * per)


def statement(code: str, names: Mapping[str, object], per: int = 1) -> Sampler:
    """Time a Python statement in a loop. The loop's own few nanoseconds count."""
    return batched(timeit.Timer(code, globals=dict(names)).timeit, per)


def warm(run: Callable[[], object], pause: float = 0.0) -> Sampler:
    """Time a call that follows another like it, once rival thread pools have stopped spinning."""

    def sample() -> float:
        time.sleep(pause)
        run()
        return timeit.timeit(run, number=1)

    return sample


def command(arguments: Sequence[str | Path], **variables: str) -> str:
    """Run a program as from a shell at the project's root, and return what it prints."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    done = subprocess.run(
        arguments, cwd=ROOT, env=inherited | variables, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise BindweedError(f"`{' '.join(map(str, arguments))}` failed:\n{done.stderr.strip()}")
    return done.stdout


def check_agreement(
    work: str, expected: Any, results: Mapping[str, Any], tolerance: float = 0.0
) -> None:
    """Stop the run unless every result is within `tolerance` of what is expected."""
    wanted = np.asarray(expected, np.float64)
    for name, result in results.items():
        given = np.asarray(result, np.float64)
        if given.shape != wanted.shape:
            raise BindweedError(f"{work}: {name} gave shape {given.shape}, not {wanted.shape}")
        error = np.abs(given - wanted).max()
        if not error <= tolerance:  # a NaN fails too
            raise BindweedError(f"{work}: {name} is off by {error:g}; {tolerance:g} is allowed")
