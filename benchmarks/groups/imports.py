"""The time of an import in a new interpreter, whose own start is left out."""

import sys
from functools import partial

from benchmarks import machine
from benchmarks.results import Findings, Row, Target
from benchmarks.shell import command
from benchmarks.timing import interleave

ROUNDS = 21
PROGRAM = "from time import perf_counter as now; t = now(); import {}; print(now() - t)"


def _seconds(module: str) -> float:
    # An installed package has its bytecode, so let the first, untimed import write it.
    return float(
        command([sys.executable, "-c", PROGRAM.format(module)], PYTHONDONTWRITEBYTECODE="")
    )


def measure() -> Findings:
    samplers = {module: partial(_seconds, module) for module in ("numpy", "dnnl")}
    interleave(samplers, 1)
    row = Row("`import`", interleave(samplers, ROUNDS), [Target("numpy", 0.5)])
    return Findings([row], machine.versions("numpy"))
