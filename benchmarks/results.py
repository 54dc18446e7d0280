"""What a benchmark finds: timings, and the targets that they meet or miss."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

FORMAT = 1
_MOST_ROWS_IN_MANUAL = 12
Unit = Literal["s", "B"]


@dataclass(frozen=True)
class Spread:
    median: float
    low: float  # the first quartile
    high: float  # the third

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        low, median, high = statistics.quantiles(values, n=4, method="inclusive")
        return cls(median, low, high)


@dataclass(frozen=True)
class Target:
    """The subject takes at most `limit` times what `peer` takes; or is that many times as fast."""

    peer: str
    limit: float
    speedup: bool = False


@dataclass(frozen=True)
class Row:
    """One piece of work. `samples` has, for each contender, one value from each round."""

    work: str
    samples: dict[str, list[float]]
    targets: list[Target] = field(default_factory=list)
    subject: str = "dnnl"
    unit: Unit = "s"

    def ratio(self, target: Target) -> Spread:
        """Compare within each round, which cancels a slow drift of the machine."""
        pairs = zip(self.samples[self.subject], self.samples[target.peer], strict=True)
        return Spread.of([peer / own if target.speedup else own / peer for own, peer in pairs])

    def meets(self, target: Target) -> bool:
        ratio = self.ratio(target).median
        return ratio >= target.limit if target.speedup else ratio <= target.limit

    def as_json(self) -> dict[str, Any]:
        return {
            "work": self.work,
            "subject": self.subject,
            "unit": self.unit,
            "contenders": {
                name: {**vars(Spread.of(values)), "samples": values}
                for name, values in self.samples.items()
            },
            "targets": [
                {**vars(target), "ratio": vars(self.ratio(target)), "met": self.meets(target)}
                for target in self.targets
            ],
        }


@dataclass(frozen=True)
class Findings:
    """The rows of one group, and what they were measured with, such as `2 threads`."""

    rows: list[Row]
    conditions: list[str]

    def yardstick(self, row: Row) -> str | None:
        """The peer that a row is compared with first: that of its target, or of a neighbour's."""
        peers = (target.peer for each in (row, *self.rows) for target in each.targets)
        return next((peer for peer in peers if peer in row.samples), None)

    def abridged(self) -> "Findings":
        """For the manual. Of a long list it keeps the rows that are slowest beside their peer."""
        if len(self.rows) <= _MOST_ROWS_IN_MANUAL:
            return self
        ranked = sorted(self.rows, key=lambda row: -row.ratio(row.targets[0]).median)
        rest = f"the slowest {_MOST_ROWS_IN_MANUAL} of {len(self.rows)} rows"
        return Findings(ranked[:_MOST_ROWS_IN_MANUAL], [*self.conditions, rest])
