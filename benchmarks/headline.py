"""The few figures that the README repeats."""

import statistics
from collections.abc import Mapping

from benchmarks.results import Findings, Row, Target
from benchmarks.tables import amount

GROUPS = {"calls", "embeddings", "imports", "resnet", "text"}


def _time(row: Row) -> str:
    return amount(statistics.median(row.samples[row.subject]), row.unit)


def _times(row: Row, peer: str, *, speedup: bool = False) -> str:
    return f"{row.ratio(Target(peer, 1, speedup)).median:.2f} times"


def markdown(found: Mapping[str, Findings], machine: str) -> str:
    f32, *bf16 = found["resnet"].rows
    execute = next(row for row in found["calls"].rows if "execute" in row.work)
    texts = [row for row in found["embeddings"].rows if row.targets]
    [token] = (row for row in found["text"].rows if row.targets)
    return "\n".join(
        [
            f"- ResNet-50 on one picture takes {_time(f32)}, {_times(f32, 'C++')} what it takes "
            f"from C++. That is {_times(f32, 'ONNX Runtime', speedup=True)} as fast as ONNX "
            f"Runtime and {_times(f32, 'PyTorch eager', speedup=True)} as fast as PyTorch eager."
            + "".join(f" In bf16 it takes {_time(row)}." for row in bf16),
            "- Sentence embeddings with changing lengths run at {} ONNX Runtime's speed in f32, "
            "and {} in int8.".format(*(_times(row, "ONNX Runtime", speedup=True) for row in texts)),
            "- A small language model with quantized weights generates text "
            f"{_times(token, token.targets[0].peer, speedup=True)} as fast as PyTorch in f32.",
            f"- A tiny `execute`, with every check, takes {_time(execute)}: "
            f"{_times(execute, 'pybind11')} an unchecked pybind11 binding, and "
            f"{_times(execute, 'nanobind')} nanobind.",
            f"- `import dnnl` takes {_time(found['imports'].rows[0])}.",
            "",
            f"From `make bench`, on {machine}.",
        ]
    )
