"""The places where a new or deleted header would change what the preprocessor finds."""

import functools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from bindweed.support import toolchain

_DIRECTIVE = re.compile(rb"#[ \t]*(?:if|elif|include|define)(?:[^\n\\]+|\\\r?\n?)*")
# Conditions and macros count too, as they may hand a name to `__has_include`.
_HEADER_NAME = re.compile(rb'<([\w./+-][^<>"\n]*)>|"([^"\n]+\.\w+)"')


def places(files: Iterable[Path], flags: Sequence[str]) -> set[str]:
    """Every path that the search may try for a header that `files` are, or that they name.

    A folder that does not exist stands for all that would be in it.
    """
    folders = [os.path.abspath(each) for each in toolchain.search_path(flags)]
    anywhere = set(_names_in(os.fsencode("\n".join([*flags, *toolchain.user_flags()]))))
    nearby: set[tuple[str, str]] = set()
    for file in map(os.path.abspath, files):
        anywhere.update(file[len(each) + 1 :] for each in folders if file.startswith(f"{each}/"))
        names = set(_names_in(b"\n".join(_DIRECTIVE.findall(Path(file).read_bytes()))))
        anywhere |= names
        nearby.update((os.path.dirname(file), name) for name in names)

    @functools.cache
    def first_missing(path: str) -> str:
        parent = os.path.dirname(path)
        return path if os.path.isdir(parent) else first_missing(parent)

    tried = [*nearby, *((folder, name) for folder in folders for name in anywhere)]
    paths = {first_missing(os.path.join(folder, name)) for folder, name in tried}
    return {path for path in paths if not os.path.isdir(path)}


def _names_in(text: bytes) -> Iterator[str]:
    return (os.fsdecode(angled or quoted) for angled, quoted in _HEADER_NAME.findall(text))
