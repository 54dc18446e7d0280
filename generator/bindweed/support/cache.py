"""The user's cache: downloads and compiled objects, all of which can be made again."""

import os
from pathlib import Path

from bindweed.errors import BindweedError


def folder(name: str) -> Path:
    """Return `$XDG_CACHE_HOME/bindweed/NAME` (by default under `~/.cache`), made if need be."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    path = home.absolute() / "bindweed" / name
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BindweedError(
            f"cannot make the cache folder {path}: {error.strerror}; "
            "set XDG_CACHE_HOME to a writable folder"
        ) from error
    return path
