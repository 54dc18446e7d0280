"""Runs the type checkers on programs that use a generated package in `folder`."""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from support.child import ROOT, run_python


class Error(NamedTuple):
    file: str
    line: int
    message: str


def _run_mypy(module, *arguments, folder, status=0):
    env = {"MYPYPATH": f"{folder}{os.pathsep}{ROOT / 'runtime'}"}
    return run_python("-m", module, *arguments, env=env, imports_from=folder, status=status)


def mypy_errors(programs, folder):
    """What `mypy --strict` finds, in the programs and in the package's own stubs."""
    options = ["--strict", "--config-file=", "--output=json"]
    child = _run_mypy("mypy", *options, *programs, folder=folder, status=None)
    assert child.returncode in (0, 1), child.stdout + child.stderr
    reports = map(json.loads, filter(None, child.stdout.splitlines()))
    return [Error(r["file"], r["line"], r["message"]) for r in reports if r["severity"] == "error"]


def pyright_errors(programs, folder):
    with tempfile.TemporaryDirectory() as project:
        settings = {"extraPaths": [str(folder), str(ROOT / "runtime")]}
        Path(project, "pyrightconfig.json").write_text(json.dumps(settings))
        options = ["--outputjson", "--project", project, "--pythonpath", sys.executable]
        child = run_python("-m", "pyright", *options, *programs, status=None)
    assert child.returncode in (0, 1), child.stdout + child.stderr
    reports = json.loads(child.stdout)["generalDiagnostics"]
    return [Error(r["file"], r["range"]["start"]["line"] + 1, r["message"]) for r in reports]


def stubtest(package, folder):
    _run_mypy("mypy.stubtest", "--concise", package, folder=folder)
