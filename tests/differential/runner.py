"""Plays cases in child processes, so that a crash or a hang is one more outcome."""

import gc
import json
import os
import signal
import sys
import traceback
from dataclasses import dataclass

import dnnl

from . import budget
from .estimates import Mismatch

SECONDS_TO_HANG, SECONDS_TO_HANG_IF_LARGE = 30, 900
FAILURES = ("wrong", "crashed", "refused", "raised")


class Declined(Exception):
    """oneDNN itself has no implementation for the case."""


@dataclass(frozen=True)
class Outcome:
    """`kind` is "right", "declined" or one of FAILURES."""

    case: dict
    kind: str
    detail: str = ""
    kernel: str = ""


def _prepare_and_run(family, case, api, report):
    trial = family.prepare(case, api)
    report(kernel=trial.kernel)
    trial.run()
    return trial


def _within_budget(family, case, api, report):
    budget.limit_memory()
    if budget.is_too_slow(family, case, api):
        raise Declined("it would take too long")
    try:
        return _prepare_and_run(family, case, api, report)
    except Exception as error:
        if budget.is_out_of_memory(error):
            raise Declined("it needs too much memory") from None
        raise


def _play(family, case, api, report):
    """`family.prepare` gives an object with `kernel`, `run()` and `check()`."""
    try:
        dnnl.set_num_threads(case.get("threads", 2))
        run = _within_budget if "most_seconds" in case else _prepare_and_run
        run(family, case, api, report).check()
    except Declined as error:
        return "declined", str(error)
    except Mismatch as error:
        return "wrong", str(error)
    except dnnl.error as error:
        return "refused" if isinstance(error, ValueError) else "raised", str(error)
    except Exception:
        return "raised", traceback.format_exc()
    return "right", ""


def _work(jobs, api, pipe):
    def report(**fields):
        os.write(pipe, json.dumps(fields).encode() + b"\n")

    for family, case in jobs:
        is_large = "repeat" in case or "times" in case
        signal.alarm(SECONDS_TO_HANG_IF_LARGE if is_large else SECONDS_TO_HANG)
        kind, detail = _play(family, case, api, report)
        report(kind=kind, detail=detail)


def play(jobs, api):
    """Yields the outcome of each family and case in the list `jobs`.

    This process must not have run a kernel, as OpenMP's threads do not survive a fork.
    """
    gc.freeze()  # or each child would copy the pages of all that PyTorch has imported
    done = 0
    while done < len(jobs):
        sys.stdout.flush()
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                os.close(reading)
                _work(jobs[done:], api, writing)
            finally:
                os._exit(0)
        os.close(writing)
        fields = {}
        try:
            with open(reading) as lines:
                for line in lines:
                    fields |= json.loads(line)
                    if "kind" in fields:
                        yield Outcome(jobs[done][1], **fields)
                        done, fields = done + 1, {}
        finally:
            status = os.waitpid(child, 0)[1]  # it stops at its next report, if not before
        if done < len(jobs):
            ending = os.waitstatus_to_exitcode(status)
            reason = signal.strsignal(-ending) if ending < 0 else f"exit status {ending}"
            yield Outcome(jobs[done][1], "crashed", reason, **fields)
            done += 1
