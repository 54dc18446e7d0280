"""Take samples from several contenders in turn."""

import random
import time
import timeit
from collections.abc import Callable, Mapping
from typing import TypeVar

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
