"""The cost of putting an array behind a memory, beside PyTorch's for a tensor."""

from typing import Any

import numpy as np
import torch

import dnnl
from benchmarks import machine
from benchmarks.agreement import check_agreement
from benchmarks.results import Findings, Row, Target
from benchmarks.timing import interleave, statement

ROUNDS = 101
PEER = "`torch.from_numpy`"

# The work, its statement, and the target.
KINDS: list[tuple[str, str, float | None]] = [
    ("`memory.from_array`", "memory.from_array(array, engine)", 4),
    ("`memory(md, eng)`", "memory(md, engine)", 4),
    ("`memory(md, eng, array)`", "memory(md, engine, array)", None),
    ("`set_data_handle(array)`", "target.set_data_handle(array)", 2),
    ("`memory.from_array` of a PyTorch tensor", "memory.from_array(tensor, engine)", None),
]


def _check(work: str, code: str, names: dict[str, Any]) -> None:
    made = eval(code, names)
    expected = names["array"] * ("array" in code)  # new memory is zeroed
    check_agreement(work, expected, {"dnnl": names["target"] if made is None else made})


def measure() -> Findings:
    engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
    array = np.arange(120, dtype=np.float32).reshape(2, 3, 4, 5)
    md = dnnl.memory.from_array(array, engine).get_desc()
    names: dict[str, Any] = {"memory": dnnl.memory, "engine": engine, "md": md, "torch": torch}
    names |= {"array": array, "tensor": torch.from_numpy(array), "target": dnnl.memory(md, engine)}
    rows = []
    for work, code, limit in KINDS:
        _check(work, code, names)
        samplers = {
            PEER: statement("torch.from_numpy(array)", names),
            "dnnl": statement(code, names),
        }
        rows.append(Row(work, interleave(samplers, ROUNDS), [Target(PEER, limit)] if limit else []))
    return Findings(rows, machine.versions("numpy", "torch"))
