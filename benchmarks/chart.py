"""One bar for each row: its time as a multiple of its peer's, with whiskers to the quartiles."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from benchmarks.results import Findings, Target

# Those of the manual's chart, which is about running a package and not about generating one.
GROUPS = ["small_library", "calls", "arrays", "shapes", "resnet", "embeddings", "text"]

# Middle tones on no background read on a light page and on a dark one.
_INK, _FASTER, _SLOWER = "#808080", "#2f86d6", "#d9732b"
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
        # Each label stands above its bar, which keeps the chart narrow enough for a phone.
        figure = Figure(figsize=(5, 0.33 * len(bars) + 0.7), layout="constrained")
        axes = figure.add_subplot(xscale="log", xlabel="Time, as a multiple of the peer's")
        from_edge = axes.get_yaxis_transform()
        for place, (ratio, work, peer) in enumerate(bars):
            color = _SLOWER if ratio.median > 1 else _FASTER
            axes.barh(place, ratio.median - 1, 0.3, 1, color=color, edgecolor=color)
            axes.hlines(place, ratio.low, ratio.high, _INK, linewidth=1)
            label = f"{work}: {ratio.median:.2f} \N{MULTIPLICATION SIGN} {peer}"
            axes.text(0, place + 0.27, label, transform=from_edge, fontsize=9)
        axes.axvline(1, color=_INK, linewidth=0.6, alpha=0.5)
        axes.set(yticks=[], xlim=(0.1, max(50, bars[0][0].high)), ylim=(-0.5, len(bars) - 0.2))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.spines[["top", "right", "left"]].set_visible(False)
        figure.savefig(file, transparent=True, metadata={"Date": None, "Creator": None})
