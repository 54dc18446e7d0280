"""Copies of shared libraries that can be loaded beside any other copy of the same libraries."""

import hashlib
import json
import os
import re
import shutil
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from bindweed.errors import BindweedError
from bindweed.support import cache, publish
from bindweed.support.file_states import states
from bindweed.support.programs import output_of

CXX_RUNTIME = "libstdc++.so.6"
INDEX = "names.json"

# Raise this when the copies change, so that old ones are not taken from the cache.
_RECIPE = 3
# A process must have one unwinder, and every system has it.
_NEVER_COPIED = {"libgcc_s.so.1"}
# Under their public names these are shared with PyTorch and others: one thread pool a process.
_NEVER_RENAMED = {"libgomp.so.1", "libiomp5.so", "libomp.so"}


def prepare(libraries: Sequence[Path]) -> tuple[Path, list[str]]:
    """Return a cached folder of copies, and the names that `libraries` have in it.

    The copies are stripped, and include whatever the libraries need from their own folders.
    """
    stamps = libraries, states(each for file in libraries for each in with_all_it_needs(file))
    key = hashlib.sha256(ascii((_RECIPE, stamps)).encode()).hexdigest()[:16]
    target = cache.folder("bundles") / key
    with publish.locked(target):
        if not cache.is_whole(target):
            with cache.staged(target) as folder:
                copied: dict[Path, str] = {}
                names = [_copy(file, folder, copied) for file in libraries]
                (folder / INDEX).write_text(json.dumps(names))
    return target, json.loads((target / INDEX).read_text())


def runtime_versions(library: Path) -> set[str]:
    """The versions of libstdc++'s symbols that a library needs or defines."""
    report = output_of(["readelf", "--version-info", library], f"cannot read {library}")
    return set(re.findall(r"\b(?:GLIBCXX|CXXABI)_[\d.]+", report))


def soname_of(library: Path) -> str:
    """Empty if it has none."""
    return _patchelf(library, "--print-soname").strip()


def with_all_it_needs(library: Path) -> list[Path]:
    """The library, and those in its folder that it needs at any remove."""
    files = [library]
    for file in files:  # grows as it is walked
        files += [needed for needed in _needed_beside(file) if needed not in files]
    return files


def _copy(library: Path, folder: Path, copied: dict[Path, str]) -> str:
    original = library.resolve()
    if original in copied:
        return copied[original]
    name = copied[original] = _private_name(library)
    copy = folder / name
    output_of(["strip", "--strip-unneeded", "-o", copy, original], f"cannot strip {library}")
    copy.chmod(0o755)
    changes = ["--set-soname", name]
    needs = _needed_beside(library)
    if library.with_name(CXX_RUNTIME) in needs:
        from bindweed.build import symbol_versions  # slow to load, and seldom needed

        symbol_versions.drop_newer(copy)
    for needed in needs:
        changes += ["--replace-needed", needed.name, _copy(needed, folder, copied)]
    _patchelf(copy, *changes)
    # RPATH, unlike RUNPATH, comes before LD_LIBRARY_PATH.
    _patchelf(copy, "--force-rpath", "--set-rpath", "$ORIGIN")
    if library.with_name(CXX_RUNTIME) in needs:
        # Two libstdc++ that both run share some of their locale data, and streams then crash.
        # With the system's first in line, ours gives only the symbols that the system's lacks.
        _patchelf(copy, "--add-needed", CXX_RUNTIME)
    return name


def _needed_beside(library: Path) -> list[Path]:
    names = _patchelf(library, "--print-needed").splitlines()
    files = (library.parent / name for name in names if name not in _NEVER_COPIED)
    return [file for file in files if file.exists()]


def _private_name(library: Path) -> str:
    """`libx.so.1` becomes `libx-1a2b3c4d.so.1`, after its content and that of all it needs."""
    soname = Path(soname_of(library) or library.name).name
    if soname in _NEVER_RENAMED:
        return soname
    digest = hashlib.sha256()
    for file in with_all_it_needs(library):
        digest.update(file.read_bytes())
    stem, extension, version = soname.partition(".so")
    return f"{stem}-{digest.hexdigest()[:8]}{extension}{version}"


def _patchelf(library: Path, *arguments: str) -> str:
    return output_of([patchelf_path(), *arguments, library], f"cannot patch {library}")


def patchelf_path() -> str:
    """The program comes from PyPI, into a folder that is on PATH only in an activated venv."""
    folders = [sysconfig.get_path("scripts"), *os.get_exec_path()]
    program = shutil.which("patchelf", path=os.pathsep.join(folders))
    if program is None:
        raise BindweedError("patchelf is missing: install it with pip")
    return program
