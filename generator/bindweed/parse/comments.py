"""The comment of a declaration: Doxygen's as clang finds it, or else a plain one just before it."""

import contextlib
import re
from pathlib import Path

from bindweed.parse import libclang
from bindweed.parse.libclang import Cursor

_LONGEST_LINE = 4096  # so that many declarations on one line are not each searched in full
_BEFORE_DECLARATION = re.compile(rb"[ \t]*(?:(/\*(?:(?!\*/).)*\*/)[ \t]*)?[\w \t#]*")
_TRAILING = re.compile(r"//[/!]<")
_RUN_OF_LINES = re.compile(rb"[^\n]*((?:\n[ \t]*//[/!][^\n]*)*+)(\n[ \t\r]*[\n}])?")


class Comments:
    def __init__(self) -> None:
        self._texts: dict[str, bytes] = {}

    def of(self, cursor: Cursor) -> str:
        found = libclang.doxygen_comment(cursor)
        if not found.startswith("//"):
            return found or self._plain(cursor)
        name, start = libclang.start_of(cursor, of_comment=True)
        text = self._text(name)
        if _TRAILING.match(found):
            return found if "\n" in found else found + _continuation(text, start)
        # Clang gives the next declaration the further lines of a trailing comment.
        above = _line_before(text, _line_start(text, start))
        marker = re.search(_TRAILING.pattern.encode(), text[above : _line_start(text, start)])
        taken = _continuation(text, above + marker.start()).count("\n") if marker else 0
        return "\n".join(found.split("\n")[taken:])

    def _text(self, name: str) -> bytes:
        if name not in self._texts:
            self._texts[name] = b""
            with contextlib.suppress(OSError):  # as for the lines that include the headers
                self._texts[name] = Path(name).read_bytes()
        return self._texts[name]

    def _plain(self, cursor: Cursor) -> str:
        name, start = libclang.start_of(cursor)
        text = self._text(name)
        end = _line_start(text, start)
        before = _BEFORE_DECLARATION.fullmatch(text, end, start)
        if not before:
            return ""
        return _decoded(before[1] or _comment_ending_at(text, end))


def _decoded(comment: bytes) -> str:
    return comment.decode("utf-8", "replace").replace("\r\n", "\n").lstrip("\ufeff").strip()


def _line_start(text: bytes, offset: int) -> int:
    earliest = max(offset - _LONGEST_LINE, 0)
    return max(text.rfind(b"\n", earliest, offset) + 1, earliest)


def _line_before(text: bytes, line: int) -> int:
    return _line_start(text, line - 1) if line else 0


def _comment_ending_at(text: bytes, end: int) -> bytes:
    """The block, or the run of `//` lines, that has the lines before `end` to itself."""
    above = _line_before(text, end)
    if text[above:end].rstrip().endswith(b"*/"):
        start = text.rfind(b"/*", 0, end)
        is_alone = start >= 0 and not _decoded(text[_line_start(text, start) : start])
        return text[start:end] if is_alone else b""
    start = end
    while start and _decoded(text[above:start]).startswith("//"):
        start, above = above, _line_before(text, above)
    column = text.find(b"//", start, end) - start
    continues_above = column > 0 and start and text[above:start].find(b"//") == column
    return b"" if continues_above else text[start:end]


def _continuation(text: bytes, start: int) -> str:
    """The further lines of a trailing comment, each after a line break.

    They are those aligned with it, or all that follow it if no declaration comes right after them.
    """
    column = len(text[_line_start(text, start) : start].expandtabs())
    run = _RUN_OF_LINES.match(text, start)
    found = ""
    for line in run[1].split(b"\n")[1:] if run else ():
        if run and not run[2] and line.expandtabs().index(b"//") != column:
            break
        found += f"\n{_decoded(line)}"
    return found
