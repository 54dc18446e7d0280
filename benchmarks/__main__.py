"""Run the benchmarks, print their tables, and write results.json and chart.svg."""

import argparse
import json
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

from benchmarks import ROOT, WORK, chart, groups, headline, machine, results, tables
from benchmarks.results import Findings
from bindweed.errors import BindweedError


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    listed = ", ".join(groups.ALL)
    parser.add_argument("groups", nargs="*", help=f"any of {listed} (default: not the last two)")
    parser.add_argument(
        "--update-docs", action="store_true", help="put the figures into the manual and the README"
    )
    arguments = parser.parse_args()
    for name in arguments.groups:
        if name not in groups.ALL:
            parser.error(f"there is no group {name!r}; choose from {listed}")
    return arguments


def _write_files(found: dict[str, Findings], measured_on: str) -> None:
    document = {
        "format": results.FORMAT,
        "machine": measured_on,
        "groups": {
            name: {"conditions": group.conditions, "rows": [row.as_json() for row in group.rows]}
            for name, group in found.items()
        },
    }
    (WORK / "results.json").write_text(json.dumps(document, indent=1) + "\n")
    chart.draw(found, WORK / "chart.svg")


def _run(arguments: argparse.Namespace) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    measured_on = machine.describe()
    found: dict[str, Findings] = {}
    for name in arguments.groups or groups.DEFAULT:
        print(f"## {name}\n", flush=True)
        # A process for each group, so that none inherits another's libraries and thread pools.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            found[name] = pool.submit(groups.measure, name).result()
        print(tables.for_terminal(found[name], measured_on), end="\n\n", flush=True)
        _write_files(found, measured_on)
        if arguments.update_docs:
            table = tables.for_manual(found[name].abridged(), measured_on)
            tables.rewrite(ROOT / "docs" / "performance.md", name, table)
    if arguments.update_docs and found.keys() >= headline.GROUPS:
        tables.rewrite(ROOT / "README.md", "headline", headline.markdown(found, measured_on))
    if arguments.update_docs and found.keys() >= set(chart.GROUPS):
        chart.draw({name: found[name] for name in chart.GROUPS}, ROOT / "docs" / "speed.svg")
    print(f"wrote results.json and chart.svg into {WORK}")


if __name__ == "__main__":
    try:
        _run(_arguments())
    except (BindweedError, OSError) as error:
        sys.exit(f"benchmarks: {error}")
