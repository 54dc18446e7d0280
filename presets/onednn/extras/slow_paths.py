"""Says why a primitive is slow: `primitive_desc.explain()`, and the warnings that use it."""

from __future__ import annotations

import json
import warnings
from typing import Any, NamedTuple

from dnnl import _native

from . import recipes, replay


class SlowPathWarning(RuntimeWarning):
    """A new primitive will run a reference kernel, or copy data at each call."""

    __module__ = "dnnl"


def set_slow_path_warnings(enabled: bool) -> None:
    """Has each slow primitive warn with a `SlowPathWarning` when it is made. Off by default.

    A primitive is slow if it runs a reference kernel, or if a workaround copies its data. The
    warning says why, and finding that out takes a fraction of a second.
    """
    _native.warn_of_slow_paths(bool(enabled))


class Report(NamedTuple):
    """What inspection/reports.cpp knows of a descriptor."""

    chosen: str  # impl_info_str()
    kernels: list[str]  # those that really run
    reference_kernels: list[str]
    faults: list[str]  # that are worked round
    copied_bytes: int
    history: Any


def explain(pd: Any) -> str:
    report = Report(*json.loads(_native.report_on(pd)))
    return "\n".join([*_what_runs(report), *_why_not_faster(report)])


def warn(text: str) -> None:
    """Called from the constructor of a primitive."""
    report = Report(*json.loads(text))
    lines = _what_runs(report)
    if report.reference_kernels:
        lines += _why_not_faster(report)
    warnings.warn("\n".join(lines), SlowPathWarning, stacklevel=2)


def _what_runs(report: Report) -> list[str]:
    lines = [f"This runs {' + '.join(report.kernels) or 'code of dnnl itself'}."]
    for kernel in report.reference_kernels:
        lines.append(f"{kernel} is a reference kernel, often hundreds of times as slow as others.")
    lines += [f"A workaround is in use, as oneDNN's kernel {fault}." for fault in report.faults]
    if report.copied_bytes:
        lines.append(f"The workaround copies {report.copied_bytes:,} bytes at each call.")
    return lines


def _why_not_faster(report: Report) -> list[str]:
    recipe = recipes.from_history(report.history)
    return [replay.why_passed_over(recipe, report.chosen)]
