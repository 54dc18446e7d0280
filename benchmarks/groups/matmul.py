"""One large matrix product, from Python and from C++, on the same arrays."""

from typing import Any

import ml_dtypes
import numpy as np

import dnnl
from benchmarks import machine
from benchmarks.agreement import check_agreement
from benchmarks.peers import build
from benchmarks.results import Findings, Row, Target
from benchmarks.timing import interleave, warm

ROUNDS = 201
SIZE = 1024
TYPES: dict[str, tuple[Any, Any, Any]] = {
    "f32": (np.float32, np.float32, np.float32),
    "int8": (np.uint8, np.int8, np.int32),
    "bf16": (ml_dtypes.bfloat16, ml_dtypes.bfloat16, np.float32),
}


def _row(name: str) -> Row:
    engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
    stream = dnnl.stream(engine)
    # Small whole numbers, whose products every type sums exactly.
    values = np.random.default_rng(0).integers(0, 16, (3, SIZE, SIZE))
    arrays = [part.astype(type_) for part, type_ in zip(values, TYPES[name], strict=True)]
    a, b, c = memories = [dnnl.memory.from_array(array, engine) for array in arrays]
    pd = dnnl.matmul.primitive_desc(engine, a.get_desc(), b.get_desc(), c.get_desc())
    matmul = dnnl.matmul(pd)

    def from_python() -> None:
        matmul.execute(
            stream, {dnnl.DNNL_ARG_SRC: a, dnnl.DNNL_ARG_WEIGHTS: b, dnnl.DNNL_ARG_DST: c}
        )
        stream.wait()

    matrices = [
        (array.ctypes.data, int(memory.get_desc().get_data_type()))
        for array, memory in zip(arrays, memories, strict=True)
    ]
    runs = {"C++": build.with_nanobind("native").matmul(SIZE, matrices).run, "dnnl": from_python}
    work = f"matmul {SIZE}³, {name}"
    expected = values[0].astype(np.float64) @ values[1].astype(np.float64)
    for contender, run in runs.items():
        arrays[2][...] = -1
        run()
        check_agreement(work, expected, {contender: arrays[2]})
    samples = interleave({contender: warm(run) for contender, run in runs.items()}, ROUNDS)
    return Row(work, samples, [Target("C++", 1.02)])


def measure() -> Findings:
    dnnl.set_num_threads(machine.cores())
    names = [name for name in TYPES if name != "bf16" or machine.has_bf16()]
    return Findings([_row(name) for name in names], [f"{machine.cores()} threads"])
