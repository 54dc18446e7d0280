"""What a figure was measured on."""

import os
import platform
import re
from importlib import metadata
from pathlib import Path

import dnnl


def cores() -> int:
    return len(os.sched_getaffinity(0))


def describe() -> str:
    listed = Path("/proc/cpuinfo").read_text()
    cpu = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)$", listed, re.MULTILINE))
    version = dnnl.version()
    return (
        f"{cpu['model name']} (family {cpu['cpu family']}, model {cpu['model']}), {cores()} cores, "
        f"{dnnl.get_effective_cpu_isa().name}; Python {platform.python_version()}; "
        f"oneDNN {version.major}.{version.minor}.{version.patch}"
    )


def versions(*distributions: str) -> list[str]:
    return [f"{name} {metadata.version(name)}" for name in distributions]


def has_bf16() -> bool:
    """Whether the CPU multiplies bf16 itself. With AVX-512 alone, oneDNN emulates it."""
    needed = dnnl.cpu_isa.avx512_core_bf16
    return dnnl.get_effective_cpu_isa() & needed == needed
