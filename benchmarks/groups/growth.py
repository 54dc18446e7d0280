"""Whether generating costs in proportion to the work: a longer header, or one edited rule."""

import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

from benchmarks import ROOT
from benchmarks.agreement import check_agreement
from benchmarks.results import Findings, Row, Target
from benchmarks.shell import command
from benchmarks.timing import interleave
from bindweed import sources

ROUNDS = 3
CHAINS = {"1,000 structs": 1_000, "3,000 structs": 3_000}
LIBGIT2 = {
    "conda": "libgit2",
    "version": "1.9.7",
    "sha256": "5b213ad90ba7eb0ba3a23c32f413fe9a1163d492e218e7283a9f5ade67fa49aa",
}
WHOLE, EDITED = "a whole build", "one rule added"
# Each rule, and what prints 1 only once it holds. They are added one after another.
EDITS = {
    "libgit2, a rule for a function": (
        '{ match = "git_oid_is_zero", success = [1] }',
        "git.git_oid_is_zero(git.git_oid()) is None",
    ),
    "libgit2, a rule that makes a class": (
        '{ match = "git_blob", free = "git_blob_free" }',
        "hasattr(git, 'git_blob')",
    ),
}


def _bindweed(*arguments: str | Path, **variables: str) -> str:
    return command([sys.executable, "-m", "bindweed", *arguments], **variables)


def _seconds(*arguments: str | Path, **variables: str) -> float:
    return timeit.timeit(lambda: _bindweed("generate", *arguments, **variables), number=1)


def _chain(length: int) -> float:
    """A ring of structs, each of which points to both its neighbours."""
    declared = "".join(f"struct s{n};\n" for n in range(length))
    defined = "".join(
        f"struct s{n} {{ s{(n + 1) % length} *next; s{(n - 1) % length} *last; void f(int *); }};\n"
        for n in range(length)
    )
    with tempfile.TemporaryDirectory() as out:
        header = Path(out, "chain.hpp")
        header.write_text(declared + defined)
        return _seconds(header, "--package", "chain", "--out", out, "--no-compile")


def _rebuilds(draft: str) -> dict[str, float]:
    """The cache starts with the engine alone, which every package shares."""
    with tempfile.TemporaryDirectory() as out:
        _bindweed("generate", "fnmatch.h", "--package", "m", "--out", out, XDG_CACHE_HOME=out)
        preset, seconds = Path(out, "preset.toml"), {}

        def build() -> float:
            preset.write_text(draft)
            return _seconds("--preset", preset, "--out", out, XDG_CACHE_HOME=out)

        def holds(check: str) -> int:
            program = f"import sys; sys.path.insert(0, sys.argv[1]); import git; print(+({check}))"
            return int(command([sys.executable, "-c", program, out]))

        seconds[WHOLE] = build()
        for work, (rule, check) in EDITS.items():
            draft, before = draft.replace("rule = [", f"rule = [\n{rule},", 1), holds(check)
            seconds[work] = build()
            check_agreement(work, 1, {"bindweed": holds(check) - before})
    return seconds


def measure() -> Findings:
    chains = interleave({name: partial(_chain, size) for name, size in CHAINS.items()}, ROUNDS)
    short, long = CHAINS
    rows = [Row("a chain, compile excluded", chains, [Target(short, 3.3)], subject=long)]

    prefix = sources.fetch(LIBGIT2, None, ROOT)
    places: list[str | Path] = ["-I", prefix / "include", "-L", prefix / "lib"]
    draft = _bindweed("init", "git2.h", "--package", "git", "-l", "git2", *places)
    runs = [_rebuilds(draft) for _ in range(ROUNDS)]
    for work in EDITS:
        samples = {WHOLE: [run[WHOLE] for run in runs], EDITED: [run[work] for run in runs]}
        rows.append(Row(work, samples, [Target(WHOLE, 0.2)], subject=EDITED))
    return Findings(rows, [f"libgit2 {LIBGIT2['version']}"])
