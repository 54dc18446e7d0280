"""One module for each group of benchmarks."""

import importlib

from benchmarks.results import Findings

DEFAULT = [
    "small_library",
    "calls",
    "arrays",
    "shapes",
    "imports",
    "matmul",
    "resnet",
    "embeddings",
    "text",
    "generation",
    "growth",
]
ALL = [*DEFAULT, "scale", "workarounds"]


def measure(name: str) -> Findings:
    """Run a group. Only now are its peers imported."""
    findings: Findings = importlib.import_module(f"{__name__}.{name}").measure()
    return findings
