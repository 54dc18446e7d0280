"""Generating oneDNN, beside the time that libclang takes just to parse its headers."""

import sys
import tempfile
import time
import timeit
import tomllib
from pathlib import Path

from clang import cindex

from benchmarks import ROOT, machine
from benchmarks.peers import build
from benchmarks.results import Findings, Row, Target
from benchmarks.shell import command
from benchmarks.timing import Sampler, interleave
from bindweed.errors import BindweedError
from bindweed.support import cache, toolchain

PRESET = ROOT / "presets" / "onednn" / "preset.toml"
PARSE = "libclang parse"


def _parser() -> Sampler:
    """Only the parse is timed: not the start of Python, nor the loading of libclang."""
    headers = tomllib.loads(PRESET.read_text(encoding="utf-8"))
    source = "".join(
        f"#include <{name}>\n" for name in headers["headers"] + headers.get("optional_headers", [])
    )
    builtins = command([*toolchain.compiler(), "-print-file-name=include"]).strip()
    options = ["-std=c++17", f"-I{build.include_dir()}", "-isystem", builtins]
    index = cindex.Index.create()

    def sample() -> float:
        start = time.perf_counter()
        unit = index.parse("all.cpp", options, [("all.cpp", source)])
        seconds = time.perf_counter() - start
        for diagnostic in unit.diagnostics:
            if diagnostic.severity >= cindex.Diagnostic.Error:
                raise BindweedError(f"the bare parse failed: {diagnostic}")
        return seconds

    return sample


def _without_compile() -> float:
    with tempfile.TemporaryDirectory() as out:
        generate = [sys.executable, "-m", "bindweed", "generate", "--preset", str(PRESET)]
        return timeit.timeit(lambda: command([*generate, "--out", out, "--no-compile"]), number=1)


def _unchanged() -> float:
    return timeit.timeit(lambda: command(["make", "generate"]), number=1)


def _cold() -> float:
    """An empty folder, and a cache that holds nothing but the download."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "bindweed").mkdir()
        Path(scratch, "bindweed", "sources").symlink_to(cache.folder("sources"))
        make = ["make", "generate", f"OUT={scratch}/out"]
        return timeit.timeit(lambda: command(make, XDG_CACHE_HOME=scratch), number=1)


def measure() -> Findings:
    parse = _parser()
    parse()
    _unchanged()

    def row(work: str, run: Sampler, *, rounds: int, limit: float) -> Row:
        samples = interleave({PARSE: parse, "bindweed": run}, rounds)
        return Row(work, samples, [Target(PARSE, limit)], subject="bindweed")

    rows = [
        row("generating, compile excluded", _without_compile, rounds=5, limit=5),
        row("`make generate`, nothing changed", _unchanged, rounds=7, limit=1),
        row("`make generate`, cold", _cold, rounds=3, limit=60),
    ]
    return Findings(rows, machine.versions("libclang"))
