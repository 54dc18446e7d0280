"""What the tests and the benchmark need to know about one workaround."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    """Cases as `python -m differential --replay` takes them."""

    fault: dict  # small; goes wrong through `dnnl.c`, and right through `dnnl`
    cost: dict  # the same fault at a realistic size
    direct: dict | None = None  # the nearest case, if `dnnl.c` crashes on `cost` or skips its work
    spared: dict | None = None  # a realistic near miss, which oneDNN gets right by itself
    isa: str = "AVX2"  # ONEDNN_MAX_CPU_ISA for `fault`
    lacking: str = ""  # the fault shows only on a CPU without this flag
    is_slow: bool = False  # so that `fault` is left to `make fuzz`
