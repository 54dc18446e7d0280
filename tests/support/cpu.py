"""A mark that skips a test on a CPU without the instructions that it needs."""

from pathlib import Path

import pytest

FLAGS = frozenset(Path("/proc/cpuinfo").read_text().split())
has_avx512 = FLAGS.issuperset(["avx512f", "avx512bw", "avx512vl", "avx512dq"])
_FLAG_OF_ISA = {"AVX512_CORE_VNNI": "avx512_vnni", "AVX512_CORE_BF16": "avx512_bf16"}


def skip_without(isa):
    """`isa` is a value of ONEDNN_MAX_CPU_ISA."""
    if isa != "AVX2" and not (has_avx512 and _FLAG_OF_ISA.get(isa, "avx512f") in FLAGS):
        pytest.skip(f"this CPU lacks {isa}")


# oneDNN emulates bf16 from AVX-512 on.
needs_bf16 = pytest.mark.skipif(not has_avx512, reason="this CPU lacks AVX-512, for bf16")
