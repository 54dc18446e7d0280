"""Plays seeded cases, prints a line for each failure, and then the counts as JSON."""

import argparse
import ast
import collections
import json
import math
import random
import sys

from . import budget, runner
from .families import FAMILIES, load
from .shrinking import shrunk
from .trials import Family

BATCH = 500
# Most random cases fall to a reference kernel, but users meet the fast ones, and so do most faults.
REFERENCE_ONE_IN = 6


def drawn(name, arguments):
    """Yields outcomes until enough cases are accepted. Each case has a seed of its own."""
    family, accepted, tried = load(name), 0, 0
    draw = family.draw if arguments.size == "small" else getattr(family, "draw_large", None)
    while draw and accepted < arguments.cases:
        assert tried < 2000 + 50 * arguments.cases, f"oneDNN declines almost all of {name}"
        count = arguments.cases - accepted
        if arguments.size == "small":  # where a fork costs more than a few cases too many
            count = min(BATCH, math.ceil(count * (tried + 1) / (accepted + 1)))
        jobs = []
        for index in range(tried, tried + count):
            source = random.Random(f"{name} {arguments.seed} {index}")
            case = draw(source) if arguments.size == "small" else draw(source, arguments.size)
            head = {"family": name, "seed": source.getrandbits(16)}
            if arguments.size != "small":
                head["most_seconds"] = budget.MOST_SECONDS[arguments.size]
            elif index % REFERENCE_ONE_IN and getattr(family, "prefers_fast_kernels", False):
                head["needs_fast_kernel"] = True
            if arguments.size == "small" and isinstance(family, Family):
                head["scratchpad"] = index % 5 > 0
            threads = source.choice([1, 1, 2, 3]) if arguments.size == "small" else 2
            jobs.append((family, head | {"threads": threads} | case))
        tried += count
        for outcome in runner.play(jobs, arguments.api):
            accepted += outcome.kind != "declined"
            yield outcome


def main():
    parser = argparse.ArgumentParser(prog="python -m differential", description=__doc__)
    parser.add_argument("families", nargs="*", help=f"any of {', '.join(FAMILIES)} (default: all)")
    parser.add_argument("--cases", type=int, default=100, help="accepted cases of each family")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--size",
        choices=["small", "large", "huge"],
        default="small",
        help="large is beyond the last-level cache, and huge is beyond 4 GiB",
    )
    parser.add_argument(
        "--api", choices=["c++", "c"], default="c++", help="the C API has no workarounds"
    )
    parser.add_argument("--replay", help="a file with a case on each line, or - for stdin")
    parser.add_argument(
        "--shrink", type=int, default=3, help="how many failures of each kernel to simplify"
    )
    arguments = parser.parse_args()

    if arguments.replay:
        with sys.stdin if arguments.replay == "-" else open(arguments.replay) as lines:
            cases = [ast.literal_eval(line) for line in lines if line.startswith("{'")]
        # A process for each, so that none sees what another did to the heap or to oneDNN's cache.
        jobs = [(load(case["family"]), case) for case in cases]
        outcomes = (each for job in jobs for each in runner.play([job], arguments.api))
    else:
        outcomes = (
            each for name in arguments.families or FAMILIES for each in drawn(name, arguments)
        )

    counts = collections.defaultdict(collections.Counter)
    failures = collections.Counter()
    for outcome in outcomes:
        counts[outcome.case["family"]][outcome.kind] += 1
        if outcome.kind in runner.FAILURES and not arguments.replay:
            family, group = load(outcome.case["family"]), (outcome.case["family"], outcome.kernel)
            failures[group] += 1
            if failures[group] <= arguments.shrink and getattr(family, "simpler", None):
                outcome = shrunk(family, outcome, arguments.api)
        if arguments.replay or outcome.kind in runner.FAILURES:
            print(f"{outcome.kind} [{outcome.kernel}] {outcome.detail}\n{outcome.case}")
    print(json.dumps(counts))
    return any(kind in runner.FAILURES for each in counts.values() for kind in each)


if __name__ == "__main__":
    sys.exit(main())
