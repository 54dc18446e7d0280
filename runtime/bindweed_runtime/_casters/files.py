"""A binary file object, as the functions that a C++ stream's buffer calls."""

import io
from collections.abc import Callable
from typing import Any


def functions_of(file: Any, method: str) -> tuple[Callable[..., Any], Callable[..., int] | None]:
    """What reads or writes, and what seeks if anything does."""
    if isinstance(file, io.TextIOBase):
        raise TypeError("expected a binary file, got a text one: open it with 'b', or use .buffer")

    def write(data: bytes) -> None:
        while data:  # a raw file may take only a part
            count = file.write(data)
            data = data[count:] if isinstance(file, io.RawIOBase) else b""

    def seek(offset: int, whence: int) -> int:
        file.seek(offset, whence)
        return int(file.tell())

    can_seek = hasattr(file, "seekable") and file.seekable()
    return write if method == "write" else file.read, seek if can_seek else None
