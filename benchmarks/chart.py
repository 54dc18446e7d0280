"""One bar for each row: its time as a multiple of its peer's, with whiskers to the quartiles."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from benchmarks.results import Findings, Target

# Those of the manual's chart, which is about running a package and not about generating one.
GROUPS = ["small_library", "calls", "arrays", "shapes", "resnet", "embeddings", "text"]

# Middle tones on no background read on a light page and on a dark one.
_INK, _FASTER, _SLOWER = "#7b7b7b", "#2f86d6", "#d9732b"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "font.size": 10,
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor"], _INK),
    **dict.fromkeys(["xtick.color", "ytick.color"], _INK),
}


def draw(found: Mapping[str, Findings], file: Path) -> None:
    bars = [
        (row.ratio(Target(peer, 1)), row.work.replace("`", ""), peer.replace("`", ""))
        for group in found.values()
        for row in group.abridged().rows
        if (peer := group.yardstick(row))
    ]
    bars.sort(key=lambda bar: bar[0].median, reverse=True)
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type, unused-ignore]
        figure = Figure(figsize=(7.2, 0.24 * len(bars) + 0.8), layout="constrained")
        axes = figure.add_subplot(xscale="log", xlabel="Time, as a multiple of the peer's")
        for place, (ratio, _, peer) in enumerate(bars):
            is_slower = ratio.median > 1
            axes.barh(place, ratio.median - 1, 0.7, 1, color=_SLOWER if is_slower else _FASTER)
            axes.hlines(place, ratio.low, ratio.high, _INK, linewidth=1)
            # On the empty side of the line at 1, for the longest bars.
            is_long = ratio.median > 3
            axes.annotate(
                f"{ratio.median:.2f} \N{MULTIPLICATION SIGN} {peer}",
                (1 if is_long else max(ratio.high, 1), place),
                (-4 if is_long else 4, 0),
                textcoords="offset points",
                horizontalalignment="right" if is_long else "left",
                verticalalignment="center",
                fontsize=9,
            )
        axes.axvline(1, color=_INK, linewidth=0.8)
        axes.set_yticks(range(len(bars)), [work for _, work, _ in bars])
        axes.set(xlim=(0.03, max(50, bars[0][0].high)), ylim=(-0.7, len(bars) - 0.3))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(file, transparent=True, metadata={"Date": None, "Creator": None})
