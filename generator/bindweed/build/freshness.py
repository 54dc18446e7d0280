"""Tell that a package would come out as it already is, without reading a header."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

from bindweed.support import cache, toolchain

_TOOLS = ("clang", "jinja2", "cffi")
_ENVIRONMENT = ("CXX", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")


class Stamp:
    """What a package was made from. It holds paths, so it is kept in the cache."""

    def __init__(self, package: Path, request: object, folders: Iterable[Path]) -> None:
        """`request` is all that was asked for; every file in `folders` counts as an input."""
        self._package = package.resolve()
        self._file = cache.folder("stamps") / f"{toolchain.digest(self._package)}.json"
        self._started = time.time_ns()
        own = [Path(__file__).parents[1], toolchain.TEMPLATES, toolchain.RUNTIME]
        tools = [spec.origin for spec in map(find_spec, _TOOLS) if spec and spec.origin]
        files = [file for folder in [*own, *folders] for file in _files(folder)]
        environment = [os.environ.get(name) for name in _ENVIRONMENT]
        self._request = (request, sys.version, environment, states([*tools, *files]))

    def is_fresh(self) -> bool:
        try:
            digest, inputs = json.loads(self._file.read_bytes())
        except (OSError, ValueError):
            return False
        return bool(digest == self._digest(inputs))

    def record(self, read: Iterable[Path]) -> None:
        """Note the package as it is now, unless a file was edited while the run was reading it."""
        inputs = sorted(str(file.absolute()) for file in read if file.exists())
        if all(os.stat(file).st_ctime_ns < self._started for file in inputs):
            self._file.write_text(json.dumps([self._digest(inputs), inputs]))

    def _digest(self, inputs: list[str]) -> str:
        return toolchain.digest(self._request, states([*inputs, *_files(self._package)]))


def _files(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        yield from (os.path.join(parent, name) for name in sorted(names))


def states(files: Iterable[str]) -> dict[str, tuple[int, ...]]:
    """The change time also shows an edit whose modification time was put back, as by `cp -p`."""
    found = {file: os.stat(file) for file in files if os.path.exists(file)}
    return {
        file: (each.st_size, each.st_mtime_ns, each.st_ctime_ns) for file, each in found.items()
    }
