"""Run the comment lines of a header case, and give each its own outcome.

They share one child process. If a line kills it, another runs all the lines again but that one,
so that the later lines find the state that they expect.

As a command, `python -m support.case_runner HEADER DIR` checks the package `DIR/m`.
"""

import json
import re
import signal
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from support.case_child import IMPORT
from support.child import run_python

EXIT = -1  # in place of a line's number: how the process ends after the last line

_LINE = re.compile(r"// (do|true|report|raises)(?: (\S+))?: (.*)")


class Line(NamedTuple):
    number: int
    verb: str
    exception: str | None
    text: str

    def __str__(self):
        return f"// {' '.join(filter(None, [self.verb, self.exception]))}: {self.text}"


def lines_of(header):
    texts = header.read_text(encoding="utf-8-sig").split("\n")
    found = enumerate(map(_LINE.fullmatch, texts), 1)
    return [Line(number, *match.groups()) for number, match in found if match]


def run(header, out, seconds=120):
    """For each line's number and for EXIT, what went wrong, or None. `seconds` is a line's time."""
    lines, failures = lines_of(header), {}
    while True:
        outcomes, ending = _run_child(lines, out, seconds)
        if import_failure := outcomes.pop(IMPORT, ending):
            unknown = [*(each.number for each in lines), EXIT]
            return dict.fromkeys(unknown, f"cannot import m: {import_failure}") | failures
        failures = outcomes | failures  # a line that is run again keeps its first outcome
        running = next((each for each in lines if each.number not in outcomes), None)
        if not running:
            return failures | {EXIT: None if ending.is_clean else str(ending)}
        failures[running.number] = failures.get(running.number) or str(ending)
        lines.remove(running)


class _Ending(NamedTuple):
    status: int
    stderr: str

    @property
    def is_clean(self):
        return self.status == 0

    def __str__(self):
        how = signal.Signals(-self.status).name if self.status < 0 else f"status {self.status}"
        return f"the process ended with {how}\n{self.stderr}".rstrip()


def _run_child(lines, out, seconds):
    with tempfile.TemporaryDirectory() as folder:
        job, results = Path(folder) / "job", Path(folder) / "results"
        job.write_text(json.dumps({"out": str(out.absolute()), "seconds": seconds, "lines": lines}))
        results.touch()
        limit = (len(lines) + 2) * seconds + 60
        child = run_python("-m", "support.case_child", job, results, status=None, timeout=limit)
        outcomes = dict(map(json.loads, results.read_text().splitlines()))
    return outcomes, _Ending(child.returncode, child.stderr)


def main(header, out):
    failures = run(header, out)
    places = {each.number: f"{header}:{each.number}: {each}" for each in lines_of(header)}
    for number, place in (places | {EXIT: f"{header}: at exit"}).items():
        if failures[number]:
            print(place, failures[number], sep="\n")
    print(f"{sum(not failures[number] for number in places)} of {len(places)} lines hold")
    return 1 if any(failures.values()) or not places else 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
