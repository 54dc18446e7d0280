"""What `plan.profile()` gives."""

from collections.abc import Sequence
from typing import NamedTuple


class Measurement(NamedTuple):
    """One step of a plan, as it ran."""

    seconds: float
    implementation: str  # the kernels that really ran
    copied_bytes: int  # by workarounds
    operation: str  # such as `matmul`


class Profile(tuple[Measurement, ...]):
    """A measurement for each step of a plan. It prints as a table."""

    __slots__ = ()

    def __repr__(self) -> str:
        total = sum(each.seconds for each in self)
        rows = [("step", "operation", "implementation", "µs", "share", "copied bytes")]
        for index, each in enumerate(self):
            share = f"{each.seconds / total:.1%}" if total else ""
            figures = f"{each.seconds * 1e6:,.1f}", share, f"{each.copied_bytes:,}"
            rows.append((str(index), each.operation, each.implementation, *figures))
        copied = sum(each.copied_bytes for each in self)
        return _table([*rows, ("all", "", "", f"{total * 1e6:,.1f}", "", f"{copied:,}")])


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(format, row, map("{}{}".format, "><<>>>", widths))) for row in rows)
    return "\n".join(lines)
