"""Marks that skip a test on a CPU without the instructions that it needs."""

from pathlib import Path

import pytest

_FLAGS = frozenset(Path("/proc/cpuinfo").read_text().split())


def _needs(feature, *flags):
    return pytest.mark.skipif(not _FLAGS.issuperset(flags), reason=f"this CPU lacks {feature}")


# oneDNN emulates bf16 from AVX-512 on.
needs_bf16 = _needs("AVX-512, for bf16", "avx512f", "avx512bw", "avx512vl", "avx512dq")
needs_amx = _needs("AMX", "amx_tile")
