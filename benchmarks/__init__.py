"""Measure `dnnl` and bindweed beside their peers. docs/performance.md has the method."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "bench"
