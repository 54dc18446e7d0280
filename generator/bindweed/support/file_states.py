"""Tell whether files have changed, without reading them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def states(files: Iterable[str | Path]) -> dict[str, tuple[int, ...]]:
    """Of those that exist. The change time also shows an edit by `cp -p`, which hides its date."""
    found: dict[str, tuple[int, ...]] = {}
    for file in map(str, files):
        with suppress(OSError):
            status = os.stat(file)
            found[file] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return found


def edited_since(time_ns: int, files: Iterable[str | Path]) -> list[str]:
    return sorted(file for file, (*_, changed) in states(files).items() if changed >= time_ns)
