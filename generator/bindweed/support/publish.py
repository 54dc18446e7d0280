"""Replace a folder or file whole or not at all, one run at a time."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bindweed.errors import BindweedError
from bindweed.platform import files
from bindweed.support import progress

MARKER = ".bindweed"
# This text is how a later run tells what a folder holds, so it must not change.
_MARKER_TEXT = "Written by bindweed, which replaces this whole {}. Keep nothing else here.\n"

_held: set[tuple[int, Path]] = set()


@contextmanager
def locked(target: Path) -> Iterator[None]:
    """Wait for other runs on `target`, and keep them out. A thread may nest this."""
    target = target.resolve()
    holder = (threading.get_ident(), target)
    if holder in _held:
        yield
        return
    path = _sibling(target, "lock")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor = _acquire(path, target)
    except OSError as error:
        raise BindweedError(f"cannot write into {target.parent}: {error.strerror}") from error
    try:
        _held.add(holder)
        _recover(target)
        yield
    finally:
        _held.discard(holder)
        path.unlink(missing_ok=True)
        os.close(descriptor)


@contextmanager
def staged(target: Path, kind: str = "folder") -> Iterator[Path]:
    """Give an empty sibling of `target`, which takes its place if the block succeeds.

    `kind` says what it holds, such as a package. It replaces only one of the same kind.
    """
    target = target.resolve()
    with locked(target):
        _require_replaceable(target, kind)
        # The process id keeps out a compiler that has outlived an earlier, killed run.
        folder = _sibling(target, f"new-{os.getpid()}")
        try:
            folder.mkdir()
            yield folder
            (folder / MARKER).write_text(_MARKER_TEXT.format(kind))
            _require_replaceable(target, kind)
            with files.uninterrupted():
                _swap(folder, target)
        finally:
            with files.uninterrupted():
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def drafted(file: Path) -> Iterator[Path]:
    """Give a path to write, which takes the place of `file` if the block succeeds."""
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        yield draft
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def write(file: Path, content: bytes) -> None:
    with drafted(file) as draft:
        draft.write_bytes(content)


def _sibling(target: Path, role: str) -> Path:
    return target.with_name(f".{target.name}.bindweed-{role}")


def _acquire(path: Path, target: Path) -> int:
    while True:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            files.lock(descriptor, lambda: progress.say(f"waiting for another run on {target}"))
            # The last holder unlinks the file, and a lock on that one would keep nobody out.
            with suppress(FileNotFoundError):
                if os.path.samestat(os.fstat(descriptor), path.stat()):
                    return descriptor
        except BaseException:
            os.close(descriptor)
            raise
        os.close(descriptor)


def _recover(target: Path) -> None:
    """Clear up after a run that was killed."""
    previous = _sibling(target, "old")
    if previous.exists() and not target.exists():
        previous.rename(target)
    leftovers = (previous.name, _sibling(target, "new-").name)
    for path in target.parent.iterdir():
        if path.name.startswith(leftovers):
            shutil.rmtree(path, ignore_errors=True)


def _require_replaceable(target: Path, kind: str) -> None:
    for outer in target.parents:
        if (outer / MARKER).is_file():
            raise BindweedError(
                f"{target} would be lost when bindweed next replaces {outer}; choose another --out"
            )
    advice = "move it away or choose another --out"
    if (target / MARKER).is_file():
        if (target / MARKER).read_text(errors="replace") != _MARKER_TEXT.format(kind):
            raise BindweedError(f"{target} holds other output of bindweed, not a {kind}; {advice}")
    elif target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise BindweedError(f"{target} exists and bindweed did not write it; {advice}")


def _swap(folder: Path, target: Path) -> None:
    if not target.exists():
        folder.rename(target)
    elif not files.exchange(folder, target):
        previous = _sibling(target, "old")
        shutil.move(target, previous)
        folder.rename(target)
        shutil.rmtree(previous, ignore_errors=True)
