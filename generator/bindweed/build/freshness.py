"""Tell that a package would come out as it already is, without reading a header."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

from bindweed.build import include_search
from bindweed.preset.inputs import Inputs
from bindweed.support import cache, toolchain
from bindweed.support.file_states import edited_since, states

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
        digest, inputs = json.loads(cache.load(self._file) or b"[null, []]")
        return bool(digest == self._digest(inputs))

    def record(self, inputs: Inputs) -> list[str]:
        """Note the package as it is now, unless the run read files that have changed since.

        Returns those files.
        """
        gone = [str(each) for each in inputs.read if not each.exists()]
        if gone:
            return sorted(gone)
        search = include_search.places(inputs.read, inputs.flags)
        watched = sorted({*(str(each.absolute()) for each in inputs.read | inputs.tried), *search})
        digest = self._digest(watched)
        edited = edited_since(self._started, watched)
        if not edited:
            cache.store(self._file, json.dumps([digest, watched]).encode())
        return edited

    def _digest(self, inputs: list[str]) -> str:
        return toolchain.digest(self._request, states([*inputs, *_files(self._package)]))


def _files(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        yield from (os.path.join(parent, name) for name in sorted(names))
