"""A panel of bars for each row: medians, with whiskers to the quartiles."""

import math
from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.results import Row, Spread
from benchmarks.tables import amount

COLUMNS = 3


def draw(rows: Sequence[Row], caption: str, file: Path) -> None:
    lines = math.ceil(len(rows) / COLUMNS)
    figure = Figure(figsize=(4.6 * COLUMNS, 1.8 * lines + 0.4), layout="constrained")
    figure.suptitle(f"Shorter is better. {caption}", fontsize=10)
    for index, row in enumerate(rows, start=1):
        _panel(figure.add_subplot(lines, COLUMNS, index), row)
    figure.savefig(file)


def _panel(axes: Axes, row: Row) -> None:
    spreads = [Spread.of(values) for values in row.samples.values()]
    bars = axes.barh(
        list(row.samples),
        [spread.median for spread in spreads],
        xerr=[[s.median - s.low for s in spreads], [s.high - s.median for s in spreads]],
        color=["#1f6fb2" if name == row.subject else "#b8bec6" for name in row.samples],
    )
    axes.bar_label(bars, [amount(spread.median, row.unit) for spread in spreads], padding=4)
    axes.set_title(row.work.replace("`", ""), loc="left", fontsize=10, fontweight="bold")
    axes.set(xticks=[], xlim=(0, 1.3 * max(spread.high for spread in spreads)))
    axes.invert_yaxis()
    axes.spines[["top", "right", "bottom"]].set_visible(False)
