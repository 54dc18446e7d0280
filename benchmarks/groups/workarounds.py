"""What each workaround costs, beside oneDNN's own call through the C API, which has none."""

import importlib
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

import dnnl
from benchmarks import ROOT, machine
from benchmarks.results import Findings, Row, Target
from benchmarks.timing import batched, interleave
from bindweed.errors import BindweedError

ROUNDS = 9
MOST_COST = 3
MOST_COST_IF_SPARED = 1.05

Case = dict[str, Any]


def _suite(name: str) -> Any:
    """A module of the differential suite, which has the cases and checks their results."""
    if str(ROOT / "tests") not in sys.path:
        sys.path.append(str(ROOT / "tests"))
    return importlib.import_module(f"differential.{name}")


def _has(isa: str) -> bool:
    wanted = int(dnnl.cpu_isa[isa.lower()])
    return int(dnnl.get_effective_cpu_isa()) & wanted == wanted


def _samples(
    own: Case, direct: Case, isa: str, is_direct_right: bool
) -> dict[str, list[float]] | None:
    """None if this CPU declines the case, or has only a reference kernel for the faulty one."""
    dnnl.set_num_threads(machine.cores())
    load = _suite("families").load
    try:
        trials = {
            "dnnl": load(own["family"]).prepare(own, "c++"),
            "direct": load(direct["family"]).prepare(direct, "c"),
        }
    except _suite("runner").Declined:
        return None
    if not _has(isa) and "ref" in trials["direct"].kernel:
        return None
    for name in ["dnnl", "direct"][: 1 + is_direct_right]:
        trials[name].run()
        trials[name].check()

    def sampler(trial: Any) -> Any:
        return batched(lambda count: [trial.run() for _ in range(count)])

    return interleave({name: sampler(trial) for name, trial in trials.items()}, ROUNDS)


def _row(work: str, own: Case, direct: Case, isa: str, limit: float) -> list[Row]:
    # A process for each, as a faulty kernel may write anywhere.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        try:
            samples = pool.submit(_samples, own, direct, isa, limit == MOST_COST_IF_SPARED).result()
        except (AssertionError, dnnl.error, BrokenProcessPool) as error:
            raise BindweedError(f"{work}: {error}") from None
    return [Row(work, samples, [Target("direct", limit)])] if samples else []


def measure() -> Findings:
    releases = _suite("samples").stated_releases()
    _suite("formulas")  # so that PyTorch is imported only once
    version = f"{dnnl.DNNL_VERSION_MAJOR}.{dnnl.DNNL_VERSION_MINOR}.{dnnl.DNNL_VERSION_PATCH}"
    rows = []
    for name, sample in _suite("samples").SAMPLES.items():
        if version not in releases[name]:
            continue
        rows += _row(name, sample.cost, sample.direct or sample.cost, sample.isa, MOST_COST)
        # On a lesser CPU, another kernel takes it, which may have a fault of its own.
        if (spared := sample.spared) and _has(sample.isa):
            rows += _row(f"{name}, not needed", spared, spared, sample.isa, MOST_COST_IF_SPARED)
    return Findings(rows, [f"{machine.cores()} threads"])
