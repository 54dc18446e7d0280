"""A mark that skips a test on a CPU without the instructions that it needs."""

from pathlib import Path

import pytest

FLAGS = frozenset(Path("/proc/cpuinfo").read_text().split())
has_avx512 = FLAGS.issuperset(["avx512f", "avx512bw", "avx512vl", "avx512dq"])

# oneDNN emulates bf16 from AVX-512 on.
needs_bf16 = pytest.mark.skipif(not has_avx512, reason="this CPU lacks AVX-512, for bf16")
