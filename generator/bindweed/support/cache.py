"""The user's cache: downloads and compiled objects, all of which can be made again.

Each entry has a checksum beside it, so one that was cut short or partly deleted counts as missing.
"""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bindweed.errors import BindweedError
from bindweed.support import publish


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


def seal(entry: Path) -> None:
    """Note that the file or folder is now as it should be."""
    publish.write(_checksum_file(entry), _checksum(entry))


def is_whole(entry: Path) -> bool:
    try:
        return _checksum_file(entry).read_bytes() == _checksum(entry)
    except FileNotFoundError:
        return False


def store(file: Path, content: bytes) -> None:
    publish.write(file, content)
    seal(file)


def load(file: Path) -> bytes | None:
    try:
        content = file.read_bytes()
        return content if _checksum_file(file).read_bytes() == _digest(content) else None
    except FileNotFoundError:
        return None


@contextmanager
def staged(entry: Path) -> Iterator[Path]:
    """Give an empty folder, which becomes the entry if the block succeeds."""
    if not is_whole(entry):
        shutil.rmtree(entry, ignore_errors=True)
    with publish.staged(entry) as folder:
        yield folder
    seal(entry)


def _checksum_file(entry: Path) -> Path:
    return entry.with_name(f"{entry.name}.sha256")


def _checksum(entry: Path) -> bytes:
    """Of a file's content. A folder can hold a large library, so only names and sizes count."""
    if not entry.is_dir():
        return _digest(entry.read_bytes())
    sizes = sorted((str(f.relative_to(entry)), f.stat().st_size) for f in _files_in(entry))
    return _digest(ascii(sizes).encode())


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _files_in(entry: Path) -> list[Path]:
    return [each for each in entry.rglob("*") if each.is_file()]
