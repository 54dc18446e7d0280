"""A mark that skips a test on a CPU without the instructions that it needs."""

from pathlib import Path

import pytest

_FLAGS = frozenset(Path("/proc/cpuinfo").read_text().split())

# oneDNN emulates bf16 from AVX-512 on.
needs_bf16 = pytest.mark.skipif(
    not _FLAGS.issuperset(["avx512f", "avx512bw", "avx512vl", "avx512dq"]),
    reason="this CPU lacks AVX-512, for bf16",
)
