"""The cost of each kind of call, in a library that is bound with no preset."""

from typing import Any

import numpy as np

from benchmarks import machine
from benchmarks.agreement import check_agreement
from benchmarks.peers import build
from benchmarks.results import Findings, Row, Target
from benchmarks.timing import interleave, statement

ROUNDS = 101

# The work, its statement, the numbers in its result `{}`, their values, and the target.
KINDS: list[tuple[str, str, str, Any, float | None]] = [
    ("inline function", "add(3, 4)", "{}", 7, 1.5),
    ("method", "point.area()", "{}", 6, 1.5),
    ("field read", "point.x", "{}", 2, 1.5),
    ("with keywords", "add_with_names(left=3, right=4)", "{}", 7, 1.5),
    ("overloaded, with a string and a keyword", "width('bindweed', margin=2)", "{}", 10, 1.5),
    ("constructor", "Point(2.0, 3.0)", "{}.area()", 6, 2),
    ("result by value", "point.scaled(2.0)", "{}.area()", 24, 2),
    ("list of 8 in and out", "doubled(numbers)", "{}", list(range(0, 16, 2)), 2),
    ("a NumPy array", "first(array)", "{}", 5, None),
    ("a NumPy integer", "add(integer, 4)", "{}", 7, None),
    ("a callback", "apply(abs, -7)", "{}", 7, None),
]


def _names(module: Any) -> dict[str, Any]:
    names: dict[str, Any] = {"add_with_names": module.add} | vars(module)
    names |= {"point": module.Point(2.0, 3.0), "numbers": list(range(8))}
    return names | {"array": np.arange(5, 9, dtype=np.float32), "integer": np.int32(3)}


def measure() -> Findings:
    bindings = {
        "nanobind": _names(build.with_nanobind("small_nanobind")),
        "bindweed": _names(build.with_bindweed()),
    }
    rows = []
    for work, code, probe, expected, limit in KINDS:
        contenders = dict(bindings)
        if work == "inline function":
            contenders["cffi"] = {"add": build.with_cffi().lib.add}
        results = {name: eval(probe.format(code), names) for name, names in contenders.items()}
        check_agreement(work, expected, results)
        samplers = {name: statement(code, names) for name, names in contenders.items()}
        targets = [Target("nanobind", limit)] if limit else []
        rows.append(Row(work, interleave(samplers, ROUNDS), targets, subject="bindweed"))
    return Findings(rows, machine.versions("nanobind", "cffi"))
