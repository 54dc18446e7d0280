"""Measure `dnnl` and bindweed beside their peers. docs/performance.md has the method."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "bench"

sys.path.append(str(ROOT / "examples"))  # which import each other as scripts do
