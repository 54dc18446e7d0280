"""Findings as Markdown, for the terminal and for the manual."""

import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks.results import Findings, Row, Spread, Target, Unit
from bindweed.errors import BindweedError
from bindweed.support import publish

_SCALES = {"s": [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")], "B": [(2.0**20, "MiB")]}


def amount(value: float, unit: Unit) -> str:
    size, name = next((s for s in _SCALES[unit] if value >= s[0]), _SCALES[unit][-1])
    scaled = value / size
    decimals = 0 if scaled >= 100 else 1 if scaled >= 10 else 2
    return f"{scaled:,.{decimals}f} {name}"


def for_manual(findings: Findings, machine: str) -> str:
    """The measurements, with our own and its ratio first, and what they were measured on."""
    rows = findings.rows
    own = list(dict.fromkeys(row.subject for row in rows))
    peers = list(dict.fromkeys(name for row in rows for name in row.samples if name not in own))
    lines = [
        [
            row.work,
            *(_cell(row, name) for name in own),
            _ratio(row, findings.yardstick(row)),
            *(_cell(row, name) for name in peers),
        ]
        for row in rows
    ]
    conditions = "; ".join([machine, *findings.conditions])
    return f"{_table(['Work', *own, 'Ratio', *peers], lines)}\n\n{conditions}."


def for_terminal(findings: Findings, machine: str) -> str:
    """The same, and then whether each target is met."""
    judged = [_verdict(row, target) for row in findings.rows for target in row.targets]
    targets = _table(["Work", "Target", "Measured (quartiles)", "Met"], judged)
    return f"{for_manual(findings, machine)}\n\n{targets}"


def rewrite(page: Path, name: str, block: str) -> None:
    """Replace what stands between `<!-- figures: NAME -->` and `<!-- end -->`."""
    text = page.read_text(encoding="utf-8")
    opening = f"<!-- figures: {name} -->"
    found = re.search(f"{opening}((?:(?!<!-- figures).)*?)<!-- end -->", text, re.DOTALL)
    if not found:
        raise BindweedError(f"{page} lacks `{opening}` or its `<!-- end -->`")
    publish.write(page, f"{text[: found.start(1)]}\n\n{block}\n\n{text[found.end(1) :]}".encode())


def _cell(row: Row, name: str) -> str:
    if name not in row.samples:
        return ""
    spread = Spread.of(row.samples[name])
    return (
        f"{amount(spread.median, row.unit)} ±{(spread.high - spread.low) / 2 / spread.median:.0%}"
    )


def _ratio(row: Row, peer: str | None) -> str:
    if peer is None:
        return ""
    return f"{row.ratio(Target(peer, 1)).median:.2f} \N{MULTIPLICATION SIGN} {peer}"


def _verdict(row: Row, target: Target) -> list[str]:
    ratio = row.ratio(target)
    if target.speedup:
        wanted = f"at least {target.limit:g} times as fast as {target.peer}"
    else:
        wanted = f"at most {target.limit:g} times {target.peer}"
    measured = f"{ratio.median:.3f} ({ratio.low:.2f} to {ratio.high:.2f})"
    return [row.work, wanted, measured, "yes" if row.meets(target) else "**no**"]


def _table(heads: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(heads, *lines, strict=True)]
    return "\n".join(
        f"| {' | '.join(map(str.ljust, cells, widths))} |"
        for cells in (heads, ["-" * width for width in widths], *lines)
    )
