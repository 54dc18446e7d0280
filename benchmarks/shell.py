"""Run a program as a user would."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks import ROOT
from bindweed.errors import BindweedError


def command(arguments: Sequence[str | Path], **variables: str) -> str:
    """Run a program as from a shell at the project's root, and return what it prints."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    done = subprocess.run(
        arguments, cwd=ROOT, env=inherited | variables, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise BindweedError(f"`{' '.join(map(str, arguments))}` failed:\n{done.stderr.strip()}")
    return done.stdout
