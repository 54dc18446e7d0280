"""Run a program whose failure the user should see as one line."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from bindweed.errors import BindweedError


def words_of(command: str, origin: str) -> list[str]:
    """Split the user's text as a shell would. `origin` is the option or variable that gave it."""
    try:
        return shlex.split(command)
    except ValueError as error:
        raise BindweedError(f"{origin} {command!r}: {error}") from None


def output_of(
    command: Sequence[str | Path],
    failure: str,
    *,
    cwd: Path | None = None,
    environment: dict[str, str] | None = None,
) -> str:
    """Return what `command` prints, or raise `failure` with the last line of its complaint."""
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            env=os.environ | (environment or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            check=False,
        )
    except OSError as error:
        raise BindweedError(f"{failure}: cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        lines = done.stderr.strip().splitlines() or [f"exit status {done.returncode}"]
        raise BindweedError(f"{failure}: {lines[-1]}")
    return done.stdout
