"""Runs Python in a child process, for what could crash, hang or change the whole process."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run_python(*arguments, env=None, imports_from=None, timeout=180, status=0):
    """Runs `python ARGUMENTS` from the project's root and checks its exit status.

    `env` adds to this process's environment, and `status=None` accepts any status.
    The child can import `support`, and looks first in the folder `imports_from`.
    """
    environment = {**os.environ, "PYTHONFAULTHANDLER": "1", **(env or {})}
    folders = [imports_from, *environment.get("PYTHONPATH", "").split(os.pathsep), ROOT / "tests"]
    environment["PYTHONPATH"] = os.pathsep.join(os.path.abspath(f) for f in folders if f)
    child = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=ROOT,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
    )
    assert status in (None, child.returncode), (
        f"the child exited with {child.returncode}\n{child.stdout}\n{child.stderr}"
    )
    return child


def run_source(source, *arguments, **options):
    """Like `run_python`, for a program given as text, which may be indented."""
    return run_python("-c", textwrap.dedent(source), *arguments, **options)
