"""Compile only the functions of a large shim that have changed.

The last shim that was compiled whole, for the same headers and flags, stays in the cache as the
*base*. The functions that differ from it are compiled as a *patch*. That comes first in the link,
so its definitions win, and the linker discards those of the base that nothing refers to any more.
"""

import functools
import json
import os
import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bindweed.build.pieces import Pieces, Summary
from bindweed.platform import binaries
from bindweed.support import cache, toolchain
from bindweed.support.file_states import edited_since

FEWEST_FUNCTIONS = 100  # a smaller shim takes little longer than its headers alone
LARGEST_SHARE = 1 / 3  # of the functions: every later edit compiles the whole patch again

# Without this, a static variable that the patch only reads becomes a constant and leaves no symbol.
_KEEP_STATICS = "-fno-ipa-reference-addressable"
# The strong and local symbols of which a second copy does no harm: the shim's own functions, parts
# and clones of functions, literals, and the start-up of <iostream>.
_HARMLESS = re.compile(
    r"bw_\w+ T|_ZN8bindweed15bound_exception\w+ T|\S+\.\S+ t|(\.L|CSWTCH\.|GCC_except)\S+ r"
    r"|_ZStL8__ioinit b|_GLOBAL__sub_I\S+ t|\S+ [VWun]"
)


@dataclass
class Compiled:
    objects: list[Path]  # in the order of linking
    superseded: set[str] = field(default_factory=set)  # functions of the last that are out of date


class Refused(Exception):
    """The compiler's error, and the text that its line numbers are in."""

    def __init__(self, error: toolchain.CompileError, file: Path) -> None:
        self.error, self.file, self.text = error, file, file.read_text(encoding="utf-8")


@dataclass
class Compiler:
    flags: Sequence[str]
    search: Sequence[str]
    read: set[Path]  # gains the files that the shim includes
    has_own_code: bool  # the preset's C++ may use a type that no function names

    def compile(self, shim: Path) -> Compiled:
        pieces = Pieces(shim.read_text(encoding="utf-8"))
        count = len(pieces.summary.functions)
        if count < FEWEST_FUNCTIONS or not _can_patch():
            return Compiled([self._object(shim, count)])
        started, headers = time.time_ns(), set[Path]()
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder) / shim.name
            scratch.write_text(pieces.setting, encoding="utf-8")
            flags = [*self.flags, "-dD"]  # which keeps the macros, as the functions may use them
            setting = toolchain.preprocessed_checksum(scratch, flags, self.search, headers)
            self.read |= headers
            index = cache.folder("bases") / f"{toolchain.digest(self.flags, setting)}.json"
            if patched := self._patched(pieces, index, scratch):
                return patched
        whole = self._object(shim, count)
        if not edited_since(started, headers):
            cache.store(index, json.dumps([whole.name, vars(pieces.summary)]).encode())
        return Compiled([whole])

    def _patched(self, pieces: Pieces, index: Path, scratch: Path) -> Compiled | None:
        try:
            name, stored = json.loads(cache.load(index) or b"")
            base, old = cache.folder("objects") / name, Summary(**stored)
        except (ValueError, TypeError):
            return None
        has_new_types = old.types != pieces.summary.types
        if not cache.is_whole(base) or (has_new_types and self.has_own_code):
            return None
        if old == pieces.summary:
            return Compiled([base])
        changed = pieces.changed_since(old)
        if len(changed) > LARGEST_SHARE * len(pieces.summary.functions):
            return None
        patch = []
        if changed or has_new_types:
            scratch.write_text(pieces.with_only(changed), encoding="utf-8")
            patch.append(self._object(scratch, len(changed), _KEEP_STATICS))
            if _has_state_of_its_own(patch[0]):
                return None
        scratch.write_text(pieces.summary.interface, encoding="utf-8")
        interface = toolchain.compile_object(scratch, self.flags, [])
        return Compiled([interface, *patch, base], changed)

    def _object(self, file: Path, count: int, *more_flags: str) -> Path:
        flags, announce = [*self.flags, *more_flags], f"compiling {count} functions"
        try:
            return toolchain.compile_object(file, flags, self.search, announce, self.read)
        except toolchain.CompileError as error:
            raise Refused(error, file) from None


def _can_patch() -> bool:
    """With link-time optimization, an object does not show its static variables."""
    is_lto = any(each.startswith("-flto") for each in toolchain.user_flags())
    return not is_lto and _accepts(tuple(toolchain.compiler()), _KEEP_STATICS)


@functools.cache
def _accepts(compiler: tuple[str, ...], flag: str) -> bool:
    try:
        toolchain.run([flag, "-Werror", "-fsyntax-only", "-x", "c++", os.devnull], "try a flag")
    except toolchain.CompileError:
        return False
    return True


def _has_state_of_its_own(patch: Path) -> bool:
    """Whether it has a second copy of something in the headers, such as a static variable."""
    return not all(map(_HARMLESS.fullmatch, binaries.defined_symbols(patch)))
