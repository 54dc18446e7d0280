"""Plays seeded random cases of one target in this process, and prints how they ended.

Each case is plain data. It is written to the journal first, so that a crash leaves it there.
"""

import argparse
import ast
import collections
import importlib
import json
import os
import signal

from hypothesis import HealthCheck, Phase, given, seed, settings

import dnnl

SECONDS_TO_HANG = 120


def play(target, case):
    """Gives the target's word for the outcome, or "refused"."""
    signal.alarm(SECONDS_TO_HANG)
    try:
        return target.play(*case)
    except dnnl.error as error:
        # A kernel that failed to generate makes later ones crash, so it counts as a crash itself.
        assert error.status != dnnl.status.runtime_error, error
        return "refused"
    finally:
        signal.alarm(0)


def explore(target, count, first_seed, journal):
    outcomes = collections.Counter()

    @seed(first_seed)
    @settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(target.cases())
    def check(case):
        os.ftruncate(journal, os.pwrite(journal, repr(case).encode(), 0))
        outcomes[play(target, case)] += 1

    check()
    return outcomes


def main():
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("target")
    parser.add_argument("journal")
    parser.add_argument("--cases", type=int, help="without it, the journal's case is played again")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    target = importlib.import_module(f"fuzz.{args.target}")
    with open(args.journal, "w" if args.cases else "r") as journal:
        if args.cases:
            print(json.dumps(explore(target, args.cases, args.seed, journal.fileno())))
        else:
            print(play(target, ast.literal_eval(journal.read())))


if __name__ == "__main__":
    main()
